package io.sketchbook.cli;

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
  @Mixin private SpecOptions options;
  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    console().print(format.render(Facts.of(options.spec())));
    return Main.SUCCESS;
  }
}
