package io.sketchbook.cli.command;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.kind.SketchReport;
import io.sketchbook.cli.option.Quantities;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "set",
    description = {
      "Change when a filter refuses new keys, and show it as info does.",
      "The filter keeps its keys, and the change holds at once for every process."
    },
    footer = {
      "  sketchbook set urls --max-size 4GB",
      "  sketchbook set urls --max-size none",
      "  sketchbook set users --allow-overfill"
    })
final class SetCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The filter.")
  private String name;

  @Option(
      names = "--max-size",
      paramLabel = "BYTES|none",
      converter = Quantities.ByteLimit.class,
      description = "A filter that grows: a size that its file never exceeds.")
  private @Nullable Long maxSize;

  @Option(
      names = "--allow-overfill",
      negatable = true,
      description = "A filter of fixed size: take new keys however often it then errs.")
  private @Nullable Boolean allowOverfill;

  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    if ((maxSize == null) == (allowOverfill == null)) {
      throw new IllegalArgumentException(
          "give either --max-size, for a filter that grows, or --allow-overfill or"
              + " --no-allow-overfill, for one of fixed size");
    }
    try (SketchStore store = openStore()) {
      MembershipFilter filter = open(store, name, MembershipFilter.class, "set needs a filter");
      if (maxSize != null) {
        filter.setMaxSize(maxSize);
      } else if (allowOverfill != null) {
        filter.setAllowsOverfill(allowOverfill);
      }
      lostAddsWarning().check(filter);
      console().print(format.render(SketchReport.of(filter)));
    }
    return ExitStatus.SUCCESS;
  }
}
