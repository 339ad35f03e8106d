package io.sketchbook.cli.command;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.kind.ReportFields;
import io.sketchbook.cli.kind.SketchReport;
import io.sketchbook.cli.report.Report;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "info",
    description = "Show a sketch's parameters, how full it is and how accurate.",
    footer = {"  sketchbook info users", "  sketchbook info users --json | jq .headroom"})
final class InfoCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The sketch, or with --filter a file.")
  private String name;

  @Option(names = "--filter", description = "Read a file that seal wrote, and use no store.")
  private boolean isFilterFile;

  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    if (isFilterFile) {
      console().print(format.render(describe(FilterFile.read(Path.of(name)))));
      return ExitStatus.SUCCESS;
    }
    try (SketchStore store = openStoreReadOnly()) {
      Sketch sketch = store.open(name, Sketch.class);
      lostAddsWarning().check(sketch);
      console()
          .print(
              format.render(
                  Progress.compute(console(), "reading", () -> SketchReport.inFull(sketch))));
    }
    return ExitStatus.SUCCESS;
  }

  private Report describe(ImmutableFilter filter) {
    Report report =
        new Report()
            .put("name", name)
            .put("kind", FilterFile.KIND)
            .put("keys", filter.count())
            .put("fpp", filter.expectedFpp())
            .putBytes("size", filter.sizeInBytes());
    ReportFields.putForms(report, "keyForms", filter.keyForms());
    return filter.count() == 0
        ? report
        : report.put("bitsPerKey", (double) Byte.SIZE * filter.sizeInBytes() / filter.count());
  }
}
