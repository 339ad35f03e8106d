package io.sketchbook.bench.harness;

import com.google.common.xml.XmlEscapers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Panels of bars as SVG, in colours that show on a light page and on a dark one. */
public record Chart(String name, String caption, List<String> operations, List<Panel> panels) {
  /** One row of the chart: a bar for each entrant, in a column for each operation. */
  public record Panel(String title, List<Entrant> ours, List<Entrant> peers) {}

  private static final int LABELS = 200;
  private static final int COLUMN = 250;
  private static final int LONGEST_BAR = 195;
  private static final int LINE = 20;
  private static final String GREY = "#768390";
  private static final String BLUE = "#2f81f7";

  /** Draws the entrants that ran every operation, and nothing if none did. */
  public Optional<String> svg(Results results) {
    StringBuilder body = new StringBuilder();
    int y = LINE;
    for (Panel panel : panels) {
      y = draw(panel, results, y, body);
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
            LABELS + COLUMN * operations.size(),
            y + LINE / 2,
            GREY,
            escape(caption),
            body,
            text(0, y, "normal", caption)));
  }

  /** Returns where the next panel starts. All bars of a panel have one scale. */
  private int draw(Panel panel, Results results, int top, StringBuilder svg) {
    Map<Entrant, List<Double>> rows = new LinkedHashMap<>();
    for (List<Entrant> side : List.of(panel.ours, panel.peers)) {
      for (Entrant entrant : side) {
        times(entrant, results).ifPresent(times -> rows.put(entrant, times));
      }
    }
    if (rows.isEmpty()) {
      return top;
    }
    double longest = rows.values().stream().flatMap(List::stream).reduce(0.0, Math::max);
    svg.append(text(0, top, "bold", panel.title));
    for (int column = 0; column < operations.size(); column++) {
      svg.append(text(LABELS + column * COLUMN, top, "bold", operations.get(column)));
    }
    int y = top;
    for (var row : rows.entrySet()) {
      y += LINE;
      svg.append(text(0, y, "normal", row.getKey().name()));
      String colour = panel.ours.contains(row.getKey()) ? BLUE : GREY;
      for (int column = 0; column < operations.size(); column++) {
        double nanos = row.getValue().get(column);
        int x = LABELS + column * COLUMN;
        int length = (int) Math.ceil(LONGEST_BAR * nanos / longest);
        svg.append(
            String.format(
                Locale.ROOT,
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"13\" fill=\"%s\"/>\n",
                x,
                y - 11,
                length,
                colour));
        svg.append(text(x + length + 5, y, "normal", Table.number(nanos)));
      }
    }
    return y + 2 * LINE;
  }

  private Optional<List<Double>> times(Entrant entrant, Results results) {
    return entrant.mappings().stream()
        .limit(1)
        .map(mapping -> operations.stream().map(name -> entrant.trial(name, mapping)).toList())
        .filter(results.nanos().keySet()::containsAll)
        .map(trials -> trials.stream().map(results.nanos()::get).toList())
        .findFirst();
  }

  private static String text(int x, int y, String weight, String text) {
    return String.format(
        Locale.ROOT,
        "<text x=\"%d\" y=\"%d\" font-weight=\"%s\">%s</text>\n",
        x,
        y,
        weight,
        escape(text));
  }

  private static String escape(String text) {
    return XmlEscapers.xmlContentEscaper().escape(text);
  }
}
