package io.sketchbook.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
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
