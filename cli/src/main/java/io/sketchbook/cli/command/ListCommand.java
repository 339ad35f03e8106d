package io.sketchbook.cli.command;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.report.ReportFormat;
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

  @Mixin private PrefixOption prefix;
  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    if (!storeExists() && names.isEmpty()) {
      console().print(format.renderAll(List.of(), SketchListing.COLUMNS));
      return ExitStatus.SUCCESS;
    }
    try (SketchStore store = openStoreReadOnly()) {
      SketchListing listing = new SketchListing(store, names, lostAddsWarning());
      Progress.forEach(console(), "reading", prefix.selectOrAll(store, names), listing::add);
      console().print(format.renderAll(listing.rows, SketchListing.COLUMNS));
      listing.problems.forEach(console()::tell);
      return listing.problems.isEmpty() ? ExitStatus.SUCCESS : ExitStatus.FAILURE;
    }
  }
}
