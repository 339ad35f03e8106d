package io.sketchbook.cli.command;

import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.option.NodeList;
import io.sketchbook.cli.report.Report;
import io.sketchbook.cli.report.ReportFormat;
import io.sketchbook.cli.report.RingReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ring",
    description = {
      "Show the share of each of a ring's nodes, or change them in one step.",
      "A change shows the keys that it moves, beside those that hash %% N would."
    },
    footer = {
      "  sketchbook ring caches",
      "  sketchbook ring caches --add d,e=2 --remove a --dry-run"
    })
final class RingCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The ring.")
  private String name;

  @Option(
      names = "--add",
      paramLabel = "NODES",
      split = NodeList.SEPARATOR,
      hideParamSyntax = true,
      description = "Add nodes or set their weights, such as d,e=2.")
  private List<String> added = new ArrayList<>();

  @Option(
      names = "--remove",
      paramLabel = "NODES",
      split = NodeList.SEPARATOR,
      hideParamSyntax = true,
      description = "Remove nodes, such as a,b.")
  private List<String> removed = new ArrayList<>();

  @Option(names = "--dry-run", description = "Show the change, and do not make it.")
  private boolean dryRun;

  @Mixin private ReportFormat format;

  private Report report = new Report();

  @Override
  public Integer call() throws IOException {
    boolean changes = !added.isEmpty() || !removed.isEmpty();
    try (SketchStore store = changes && !dryRun ? openStore() : openStoreReadOnly()) {
      HashRing ring = open(store, name, HashRing.class, "only a ring has nodes");
      lostAddsWarning().check(ring);
      if (!changes) {
        report.putTable("nodes", RingReport.nodes(ring.spec()));
      } else if (dryRun) {
        plan(ring.spec());
      } else {
        ring.change(this::plan);
      }
    }
    console().print(format.render(report));
    return ExitStatus.SUCCESS;
  }

  /**
   * Returns the changed ring, and reports the change. The library calls this again if another
   * process changes the ring first, so the report is of the real change.
   */
  private HashRingSpec plan(HashRingSpec before) {
    Map<String, Double> weights = new HashMap<>(before.weights());
    Map<String, Double> additions = NodeList.weights(added, weights);
    for (String node : removed.stream().map(NodeList::name).distinct().toList()) {
      if (additions.containsKey(node)) {
        throw new IllegalArgumentException("the node '" + node + "' is both added and removed");
      }
      if (weights.remove(node) == null) {
        throw new IllegalArgumentException(
            "'%s' has no node '%s'; see 'sketchbook ring %1$s'".formatted(name, node));
      }
    }
    weights.putAll(additions);
    HashRingSpec after = before.withNodes(weights);
    report = RingReport.change(before, after);
    return after;
  }
}
