package io.sketchbook.bench.harness;

import com.google.common.xml.XmlEscapers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Panels of bars as SVG, in colours that show on a light page and on a dark one. */
public final class Chart {
  private static final int WIDTH = 760;
  private static final int LABELS = 260;
  private static final int ROOM_FOR_A_NUMBER = 55;
  private static final int LINE = 20;
  private static final String GREY = "#768390";
  private static final String BLUE = "#2f81f7";

  private final String caption;

  /** By title, since shrinking can make two panels the same. */
  private final Map<String, Panel> panels = new LinkedHashMap<>();

  Chart(String caption) {
    this.caption = caption + " Shorter is better.";
  }

  /** Starts a panel, all of whose bars have one unit and one scale. */
  public Panel panel(String title, String... columns) {
    Panel panel = new Panel(title, List.of(columns));
    panels.put(title, panel);
    return panel;
  }

  /** Draws the panels that have bars, and nothing if none has. */
  public Optional<String> svg() {
    StringBuilder body = new StringBuilder();
    int y = LINE;
    for (Panel panel : panels.values()) {
      y = panel.rows.isEmpty() ? y : panel.draw(y, body);
    }
    if (body.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        String.format(
            Locale.ROOT,
            """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d"
              role="img" font-family="sans-serif" font-size="13" fill="%3$s">
            <title>%4$s</title>
            %5$s%6$s</svg>
            """,
            WIDTH,
            y + LINE / 2,
            GREY,
            plain(caption),
            body,
            text(0, y, "normal", caption)));
  }

  private static String text(int x, int y, String weight, String text) {
    return String.format(
        Locale.ROOT,
        "<text x=\"%d\" y=\"%d\" font-weight=\"%s\">%s</text>\n",
        x,
        y,
        weight,
        plain(text));
  }

  private static String bar(int x, int y, int length, String colour) {
    return String.format(
        Locale.ROOT,
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"13\" fill=\"%s\"/>\n",
        x,
        y - 11,
        length,
        colour);
  }

  /** The tables have the same labels, as Markdown. */
  private static String plain(String markdown) {
    return XmlEscapers.xmlContentEscaper().escape(markdown.replace("`", ""));
  }

  private record Row(String label, String colour, List<Double> values) {}

  /** Rows of bars. A row has values for the first columns, of which NaN is one not measured. */
  public static final class Panel {
    private final String title;
    private final List<String> columns;
    private final List<Row> rows = new ArrayList<>();

    private Panel(String title, List<String> columns) {
      this.title = title;
      this.columns = columns;
    }

    public Panel ours(String label, double... values) {
      return add(label, BLUE, values);
    }

    public Panel peer(String label, double... values) {
      return add(label, GREY, values);
    }

    /** Adds the times of entrants on their default mapping. The columns name the operations. */
    public Panel ours(Results results, Entrant... entrants) {
      List.of(entrants).forEach(entrant -> ours(entrant.name(), results.nanos(entrant, columns)));
      return this;
    }

    public Panel peers(Results results, Entrant... entrants) {
      List.of(entrants).forEach(entrant -> peer(entrant.name(), results.nanos(entrant, columns)));
      return this;
    }

    private Panel add(String label, String colour, double[] values) {
      if (DoubleStream.of(values).anyMatch(Double::isFinite)) {
        rows.add(new Row(label, colour, DoubleStream.of(values).boxed().toList()));
      }
      return this;
    }

    /** Returns where the next panel starts. */
    private int draw(int top, StringBuilder svg) {
      int width = (WIDTH - LABELS) / columns.size();
      double longest =
          rows.stream()
              .flatMap(row -> row.values.stream())
              .filter(Double::isFinite)
              .reduce(0.0, Math::max);
      svg.append(text(0, top, "bold", title));
      for (int column = 0; column < columns.size(); column++) {
        svg.append(text(LABELS + column * width, top, "bold", columns.get(column)));
      }
      int y = top;
      for (Row row : rows) {
        y += LINE;
        svg.append(text(0, y, "normal", row.label));
        int x = LABELS;
        for (double value : row.values) {
          if (Double.isFinite(value)) {
            int length = (int) Math.ceil((width - ROOM_FOR_A_NUMBER) * value / longest);
            svg.append(bar(x, y, length, row.colour));
            svg.append(text(x + length + 5, y, "normal", Table.number(value)));
          }
          x += width;
        }
      }
      return y + 2 * LINE;
    }
  }
}
