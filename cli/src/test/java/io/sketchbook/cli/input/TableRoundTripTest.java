package io.sketchbook.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

@Tag("slow")
class TableRoundTripTest extends InputTestBase {
  record Dialect(String delimiter, String ending, String preamble, boolean quotesAll) {
    String write(List<String> row) {
      return row.stream().map(this::writeCell).collect(Collectors.joining(delimiter));
    }

    private String writeCell(String cell) {
      boolean isQuoted = quotesAll || cell.contains(delimiter) || cell.matches("(?s).*[\"\r\n].*");
      return isQuoted ? '"' + cell.replace("\"", "\"\"") + '"' : cell;
    }
  }

  TableRoundTripTest() {
    // A dry run makes no store.
    directory = Path.of("absent");
  }

  @Property(seed = "1", tries = 50)
  void joinedExportsInAnyDialectGiveTheirRecords(
      @ForAll("rows") List<List<String>> rows, @ForAll("dialects") Dialect dialect) {
    String header = dialect.write(List.of("id", "Key", "note"));
    String top = dialect.preamble.replace("/", dialect.ending) + header + dialect.ending;
    StringBuilder input = new StringBuilder(top);
    StringBuilder expected = new StringBuilder(header + "\n");
    Set<String> keys = new HashSet<>();
    for (int i = 0; i < rows.size(); i++) {
      List<String> row = rows.get(i);
      input.append(i == rows.size() / 2 ? top : "").append(dialect.write(row) + dialect.ending);
      if (!String.join("", row).isBlank() && keys.add(row.get(1))) {
        expected.append(dialect.write(row)).append('\n');
      }
    }
    Result result = dedupe("--csv-column key", input.toString());
    // A cell that holds a whole row with tabs cannot be told from two stray quotes.
    boolean holdsARow =
        rows.stream().flatMap(List::stream).anyMatch(cell -> cell.matches("[\r\n]\t\t[\r\n]"));
    if (holdsARow || result.err().contains("--quotes standard")) {
      result = dedupe("--csv-column key --quotes standard", input.toString());
    }
    assertThat(result.succeeds()).isEqualTo(expected.toString());
  }

  /** The table is longer than one read, and few of its rows have a quote. */
  @Property(seed = "1", tries = 8)
  void anyColumnsOfAWideTableAreFound(@ForAll("dialects") Dialect dialect, @ForAll Random random) {
    int columns = 40;
    int first = random.nextInt(columns);
    int second = random.nextInt(columns);
    String header = dialect.write(IntStream.range(0, columns).mapToObj(i -> "c" + i).toList());
    StringBuilder input = new StringBuilder(header + dialect.ending);
    StringBuilder expected = new StringBuilder(header + "\n");
    Set<List<String>> keys = new HashSet<>();
    for (int i = 0; i < 1000; i++) {
      List<String> row =
          Stream.generate(() -> random.nextInt(2000) == 0 ? "a\"" : "-".repeat(random.nextInt(9)))
              .limit(columns)
              .toList();
      input.append(dialect.write(row)).append(dialect.ending);
      if (keys.add(List.of(row.get(first), row.get(second)))) {
        expected.append(dialect.write(row)).append('\n');
      }
    }
    String options = "--quotes standard --csv-column c%d --csv-column c%d".formatted(first, second);
    assertThat(dedupe(options, input.toString()).succeeds()).isEqualTo(expected.toString());
  }

  @Provide
  Arbitrary<List<List<String>>> rows() {
    Arbitrary<String> cells = Arbitraries.strings().withChars("ab1é#\",;|\t \r\n").ofMaxLength(4);
    return cells.list().ofSize(3).list().ofMinSize(10).ofMaxSize(60);
  }

  @Provide
  Arbitrary<Dialect> dialects() {
    return Combinators.combine(
            Arbitraries.of(",", ";", "\t", "|"),
            Arbitraries.of("\n", "\r\n", "\r"),
            Arbitraries.of("", "\ufeff", "Export//", "# made today/"),
            Arbitraries.of(true, false))
        .as(Dialect::new);
  }
}
