package io.sketchbook.cli.command;

import static java.util.stream.Collectors.joining;

import io.sketchbook.HashRing;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.report.LabelledKeyPrinter;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "route",
    description = {"Print node<TAB>key for each key, from a ring."},
    footer = {
      "  echo user:42 | sketchbook route caches",
      "  sketchbook route caches --replicas 3 keys.txt"
    })
final class RouteCommand extends KeyCommand {
  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "Print N distinct nodes, each with a tab. Default: 1.")
  private int replicas = 1;

  private final Map<String, String> printableNodes = new HashMap<>();

  @Override
  int run(InputFiles input) throws IOException {
    try (SketchStore store = openStoreReadOnly()) {
      HashRing ring = open(store, name, HashRing.class, "route needs a ring");
      int nodes = ring.nodes().size();
      if (replicas < 1 || replicas > nodes) {
        throw new IllegalArgumentException(
            "--replicas is %d, but must be from 1 to the ring's %d nodes"
                .formatted(replicas, nodes));
      }
      LabelledKeyPrinter lines = new LabelledKeyPrinter(newSink());
      read(
          input,
          ring,
          RetainedText.KEYS,
          batch -> lines.print(batch, i -> nodes(ring, batch.keys().hash(i))));
    }
    return ExitStatus.SUCCESS;
  }

  private String nodes(HashRing ring, long hash) {
    return replicas == 1
        ? printable(ring.nodeForHash(hash))
        : ring.nodesForHash(hash, replicas).stream().map(this::printable).collect(joining("\t"));
  }

  private String printable(String node) {
    return printableNodes.computeIfAbsent(node, Display::printable);
  }
}
