package io.sketchbook.cli.command;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.option.RepeatOptions;
import io.sketchbook.cli.report.Report;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "watch",
    description = {
      "Show what list does, again and again, with the growth per second.",
      "A terminal is redrawn; with --json each report is a line."
    },
    footer = {"  sketchbook watch", "  sketchbook watch seen --interval 10s --count 6 --json"})
final class WatchCommand extends Subcommand {
  /** The columns that give way on a narrow terminal, in that order. */
  private static final List<String> EXPENDABLE =
      List.of(
          "nodeCount",
          "maxOvercount",
          "standardError",
          "fpp",
          "size",
          "kind",
          "window",
          "fill",
          "presentFpp");

  @Parameters(paramLabel = "NAME", description = "The sketches. Default: all.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Mixin private RepeatOptions repeats;
  @Mixin private ReportFormat format;

  private record Reading(long amount, long nanos) {}

  private Map<Object, Reading> previous = Map.of();

  @Override
  public Integer call() throws IOException {
    try (SketchStore store = openStoreReadOnly()) {
      repeats.repeat(
          () -> {
            SketchListing listing = new SketchListing(store, names, lostAddsWarning());
            prefix.selectOrAll(store, names).forEach(listing::add);
            addRates(listing.rows);
            show(listing);
          });
    }
    return ExitStatus.SUCCESS;
  }

  private void addRates(List<Report> rows) {
    long nanos = System.nanoTime();
    Map<Object, Reading> readings = new HashMap<>();
    for (Report row : rows) {
      if (row.value("total").or(() -> row.value("estimatedKeys")).orElse(null)
          instanceof Long amount) {
        Object name = row.value("name").orElseThrow();
        readings.put(name, new Reading(amount, nanos));
        Reading last = previous.get(name);
        if (last != null) {
          row.put("perSecond", Math.round((amount - last.amount()) * 1e9 / (nanos - last.nanos())));
        }
      }
    }
    previous = readings;
  }

  private void show(SketchListing listing) throws IOException {
    Optional<Terminal> terminal = format.isJson() ? Optional.empty() : outputTerminal();
    if (terminal.isPresent()) {
      List<String> lines =
          new ArrayList<>(listing.problems.stream().map(Display::printable).toList());
      lines.addAll(
          listing.rows.isEmpty() ? List.of("no sketches yet") : fit(listing.rows, terminal.get()));
      console().print(Terminal.redrawn(firstOf(lines, terminal.get().usableRows())));
    } else {
      String table = format.renderAll(listing.rows, SketchListing.COLUMNS);
      console().print(format.isJson() ? table : table + "\n");
      listing.problems.forEach(console()::tell);
    }
  }

  private List<String> fit(List<Report> rows, Terminal terminal) throws IOException {
    List<String> columns = new ArrayList<>(SketchListing.COLUMNS);
    List<String> lines = format.renderAll(rows, columns).lines().toList();
    for (String column : EXPENDABLE) {
      if (lines.stream().anyMatch(line -> line.length() > terminal.columns())) {
        columns.remove(column);
        lines = format.renderAll(rows, columns).lines().toList();
      }
    }
    return lines;
  }

  private static List<String> firstOf(List<String> lines, int room) {
    List<String> shown = new ArrayList<>(lines.size() <= room ? lines : lines.subList(0, room - 1));
    if (shown.size() < lines.size()) {
      shown.add(
          "... and "
              + Display.value(lines.size() - shown.size())
              + " more; give names or --prefix");
    }
    return shown;
  }
}
