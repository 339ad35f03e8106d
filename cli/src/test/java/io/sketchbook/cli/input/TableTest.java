package io.sketchbook.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class TableTest extends InputTestBase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          v;k^/1;a^/2;a^/                        | v;k/1;a/                     | a/a/
          sep=:^/k:v^/1:a^/1:b^/                 | k:v/1:a/                     | 1/1/
          Export,//V, K /1,a/2,a/                | V, K /1,a/                   | a/a/
          v,k^1,a^2,a^                           | v,k/1,a/                     | a/a/
          v,k^^/1,a^^/2,b^^/                     | v,k/1,a/2,b/                 | a/b/
          k,v^/1,"a^/b"^/                        | k,v/1,"a^/b"/                | 1/
          k>v/1>"Blue" is/2>b/1>c/               | k>v/1>"Blue" is/2>b/         | 1/2/1/
          k>v/1>"Open/2>b/3>12"/4>d/2>e/         | k>v/1>"Open/2>b/3>12"/4>d/   | 1/2/3/4/2/
          ~k,v/1,a/~k,v/1,b/K,V/2,c/             | k,v/1,a/2,c/                 | 1/1/2/
          Sales May,/k,v/1,/Sales June,/k,v/2,b/ | k,v/1,/2,b/                  | 1/2/
          May//k,v/1/June//k,v/2/                | k,v/1/2/                     | 1/2/
          Sales,/k,v/1,/k,v/2,b/                 | k,v/1,/2,b/                  | 1/2/
          /# on k/k,v,w/#1,a/# more/#2,"b/c",d/  | k,v,w/#1,a/#2,"b/c",d/       | #1/#2/
          /#,k/1,k/                              | #,k/1,k/                     | k/
          v, "k"/"a, b", "c, d"/                 | v, "k"/"a, b", "c, d"/       | c, d/
          k,0,1/0,0,1/                           | k,0,1/0,0,1/                 | 0/
          k,v/v,1/k,2/                           | k,v/v,1/k,2/                 | v/k/
          k/"a,b"/c/ /"c"/                       | k/"a,b"/c/                   | a,b/c/c/
          """)
  void theColumnIsFoundAndRecordsAreKept(String input, String records, String keys) {
    assertPrintsAndReads("--csv-column k", utf8(text(input)), text(records), text(keys));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          k,v/1,"a/2,b"/    | --quotes standard      | 1/     | --quotes none         | 1/2/
          k>v/1>"a/2>b"/    | --quotes standard      | 1/     | --quotes none         | 1/2/
          k/a/k/b/          | --repeated-header skip | a/b/   | --repeated-header key | a/k/b/
          k,v/1,2/v,k/3,4/  | --repeated-header skip | 1/4/   | --repeated-header key | 1/v/3/
          k,v,w/k,v,x/1,2,3 | --repeated-header skip | 1/     | --repeated-header key | k/1/
          """)
  void whereTwoReadingsFitTheOptionChooses(
      String input, String one, String keys, String other, String otherKeys) {
    byte[] table = utf8(text(input));
    dedupe("--csv-column k", table).failsWith(one, other);
    assertThat(keysOf("--csv-column k " + one, table)).isEqualTo(text(keys));
    assertThat(keysOf("--csv-column k " + other, table)).isEqualTo(text(otherKeys));
  }

  @Test
  void twoDelimitersThatFitAreBothNamed() {
    dedupe("--csv-record", "a,b;c\n").failsWith("--delimiter ','", "--delimiter ';'");
    assertThat(keysOf("--csv-record --delimiter ;", utf8("a,b;c\n1,2;3"))).isEqualTo("1,2\t3\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a,b/1,2        | line 1: there is no column 'k'; the header has 'a', 'b'
          a,b/1,/2,k/3,4 | line 1: there is no column 'k'
          k:b/1:2        | is --delimiter right?
          k,k/1,2        | several columns
          a,k/1,2/3      | line 3: 'k' is column 2, but this record has only 1
          k/"open/x      | line 2: not valid CSV: a quote opens a cell and is never closed
          k,v/"a,b"c,d   | text follows the closing quote
          k,v/1,2^3,4/   | a CR stands outside quotes
          """)
  void badTablesAreNamed(String input, String message) {
    dedupe("--csv-column k", text(input)).failsWith(message);
  }

  @Test
  void theWholeRecordIsAKeyHoweverItIsQuoted() {
    String records = text("id,addr/1,\"Main St/Town\"/2,\"High St/Town\"/");
    assertThat(dedupe("--csv-record", records + text("\"1\",\"Main St/Town\"/")).succeeds())
        .isEqualTo(records);
    for (String header : List.of(",a", "#,a", "#id,a", "Title/id,a", "# made, by/id,a")) {
      assertThat(keysOf("--csv-record", utf8(text(header + "/0,x/")))).isEqualTo("0\tx\n");
    }
  }

  @Test
  void recordsOfSeveralFilesArePrintedAsWrittenUnderOneHeader() throws IOException {
    Path first =
        file("1.csv", "note,이름\r\n\"x,\n\ny\",ann\r\n\r\n \n,\r\n5\" disk,\"ann\"\r\nz,홍\r\n");
    Path second = file("2.csv", "\"note\",이름\nagain,홍\nnew,\"b\"\"ob\"");
    assertThat(run("dedupe s --csv-column 이름 " + first + " " + second).succeeds())
        .isEqualTo("note,이름\n\"x,\n\ny\",ann\nz,홍\nnew,\"b\"\"ob\"\n");
    assertThat(run("check s", "ann\n홍\nb\"ob\n이름\n").succeeds()).isEqualTo("ann\n홍\nb\"ob\n");
    assertThat(run("check s --csv-column k --delimiter tab", "k\tv\nann\t1\nx\t2\n").succeeds())
        .isEqualTo("k\tv\nann\t1\n");
  }

  @Test
  void filesWithOtherColumnsCanBeAddedButNotPrintedTogether() throws IOException {
    String files = file("1.csv", "k,v\na,1\n") + " " + file("2.csv", "v,k\n2,b\n");
    run("dedupe s --csv-column k " + files).failsWith("2.csv, line 1", "[v, k]", "[k, v]");
    run("add s --csv-column k " + files).succeeds();
    assertThat(run("check s", "b\n2\n").succeeds()).isEqualTo("b\n");
  }
}
