package io.sketchbook.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.console.Terminal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** The keys that {@code top} has found, as lines, as JSON rows, or as a chart. */
public final class Ranking {
  private static final int MAX_BAR_WIDTH = 30;

  private final String title;
  private final List<Place> places = new ArrayList<>();

  @SuppressWarnings("ArrayRecordComponent") // Places are never compared.
  private record Place(long count, byte[] key) {}

  /** Starts an empty ranking. Only a live chart shows its title. */
  public Ranking(String title) {
    this.title = title;
  }

  /** Adds a key whose count is no higher than those before it. */
  public void add(long count, byte[] key) {
    places.add(new Place(count, key));
  }

  public void print(LabelledKeyPrinter lines) throws IOException {
    for (Place place : places) {
      lines.add(Long.toString(place.count()), place.key(), 0, place.key().length);
    }
    lines.flush();
  }

  public List<Report> rows() {
    return places.stream().map(Ranking::row).toList();
  }

  /** Returns a line for each key. The key comes last, so its width cannot shift the bars. */
  public Stream<String> chart(Terminal terminal) {
    int barWidth = Math.min(MAX_BAR_WIDTH, terminal.columns() / 4);
    return places.stream().map(place -> line(place, barWidth));
  }

  /** Returns the title, and as much of the chart as fits on the screen. */
  public List<String> screenful(Terminal terminal) {
    return Stream.concat(
            Stream.of(Display.printable(title)),
            places.isEmpty() ? Stream.of("no keys") : chart(terminal))
        .limit(terminal.usableRows())
        .map(line -> Display.shortened(line, terminal.columns()))
        .toList();
  }

  private String line(Place place, int barWidth) {
    long most = places.get(0).count();
    String count = Display.value(place.count());
    return " ".repeat(Display.value(most).length() - count.length())
        + String.join(
            " ",
            count,
            Terminal.bar((double) place.count() / most, barWidth),
            Display.printable(place.key()));
  }

  private static Report row(Place place) {
    byte[] key = place.key();
    Report row = new Report().put("count", place.count()).put("key", new String(key, UTF_8));
    return Display.isUtf8(key) ? row : row.put("hex", HexFormat.of().formatHex(key));
  }
}
