package io.sketchbook.cli.command;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.kind.SketchReport;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "info",
    description = "Show a sketch's parameters, how full it is and how accurate.",
    footer = {"  sketchbook info users", "  sketchbook info users --json | jq .headroom"})
final class InfoCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The sketch.")
  private String name;

  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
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
}
