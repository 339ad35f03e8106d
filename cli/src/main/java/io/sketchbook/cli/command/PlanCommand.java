package io.sketchbook.cli.command;

import io.sketchbook.cli.kind.SketchReport;
import io.sketchbook.cli.kind.SpecArguments;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "plan",
    description = {
      "Show the size and error of a sketch, and create nothing.",
      "Takes the options of create."
    },
    footer = "  sketchbook plan bloom --capacity 100M --fpp 1%%")
final class PlanCommand extends Subcommand {
  @Mixin private SpecArguments arguments;
  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    console().print(format.render(SketchReport.of(arguments.spec())));
    return ExitStatus.SUCCESS;
  }
}
