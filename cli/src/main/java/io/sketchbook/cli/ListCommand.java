package io.sketchbook.cli;

import io.sketchbook.SketchStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "list",
    description = {"Show sketches, how full they are and how accurate."},
    footer = {
      "  sketchbook list",
      "  sketchbook list --prefix visitors/",
      "  sketchbook list --json | jq -r '.[].name'"
    })
final class ListCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The sketches. Default: all.")
  private List<String> names = new ArrayList<>();

  @Mixin private Selection selection;
  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    if (!storeExists() && names.isEmpty()) {
      console().print(format.renderAll(List.of(), Survey.COLUMNS));
      return Main.SUCCESS;
    }
    try (SketchStore store = openStoreReadOnly()) {
      Survey survey = new Survey(store, names, lostAdds());
      Progress.forEach(console(), "reading", selection.orAll(store, names), survey::add);
      console().print(format.renderAll(survey.rows, Survey.COLUMNS));
      survey.problems.forEach(console()::tell);
      return survey.problems.isEmpty() ? Main.SUCCESS : Main.FAILURE;
    }
  }
}
