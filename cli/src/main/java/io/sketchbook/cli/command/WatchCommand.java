package io.sketchbook.cli.command;

import static java.util.stream.Collectors.joining;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.option.Quantities;
import io.sketchbook.cli.report.Report;
import io.sketchbook.cli.report.ReportFormat;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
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
          "fill",
          "presentFpp");

  @Parameters(paramLabel = "NAME", description = "The sketches. Default: all.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      converter = Quantities.Time.class,
      description = "The pause between reports. Default: 1s.")
  private Duration interval = Duration.ofSeconds(1);

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Stop after N reports. Default: never.")
  private long count = Long.MAX_VALUE;

  @Mixin private ReportFormat format;

  private record Reading(long amount, long nanos) {}

  private Map<Object, Reading> previous = Map.of();

  @Override
  public Integer call() throws IOException {
    if (interval.toMillis() < 1 || count < 1) {
      throw new IllegalArgumentException("--interval and --count must be above 0");
    }
    try (SketchStore store = openStoreReadOnly()) {
      for (long shown = 0; shown < count; shown++) {
        Thread.sleep(shown == 0 ? 0 : interval.toMillis());
        SketchListing listing = new SketchListing(store, names, lostAddsWarning());
        prefix.selectOrAll(store, names).forEach(listing::add);
        addRates(listing.rows);
        show(listing);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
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
    Optional<Terminal> terminal =
        format.isJson() ? Optional.empty() : console().terminal(Terminal.Stream.OUT);
    if (terminal.isPresent()) {
      List<String> lines =
          new ArrayList<>(listing.problems.stream().map(Display::printable).toList());
      lines.addAll(
          listing.rows.isEmpty() ? List.of("no sketches yet") : fit(listing.rows, terminal.get()));
      console().print(screen(lines, terminal.get()));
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

  /**
   * Returns text that draws over the last report without flicker, and leaves a row for the cursor.
   */
  private static String screen(List<String> lines, Terminal terminal) {
    int room = Math.max(2, terminal.rows() - 1);
    List<String> shown = new ArrayList<>(lines.size() <= room ? lines : lines.subList(0, room - 1));
    if (shown.size() < lines.size()) {
      shown.add(
          "... and "
              + Display.value(lines.size() - shown.size())
              + " more; give names or --prefix");
    }
    String text =
        shown.stream().map(line -> Terminal.ERASE_REST_OF_LINE + line + "\n").collect(joining());
    return Terminal.unwrapped(Terminal.HOME + text + Terminal.ERASE_REST_OF_SCREEN);
  }
}
