package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.support.CliTestBase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class InputTest extends CliTestBase {
  private static final String KEYS = "a\n홍길동\n😀 x\n";
  private static final int LINE_LIMIT = 16 << 20;

  static Stream<Named<byte[]>> forms() throws IOException {
    String windows = "\ufeff" + KEYS.replace("\n", "\r\n");
    return Stream.of(
        named("LF", KEYS.getBytes(UTF_8)),
        named("no final newline", KEYS.strip().getBytes(UTF_8)),
        named("empty lines", ("\n" + KEYS.replace("\n", "\n\r\n")).getBytes(UTF_8)),
        named("UTF-8 mark", windows.getBytes(UTF_8)),
        named("UTF-16LE", windows.getBytes(UTF_16LE)),
        named("UTF-16BE", windows.getBytes(UTF_16BE)),
        named("gzip", gzip(KEYS.getBytes(UTF_8))),
        named("gzip of UTF-16", gzip(windows.getBytes(UTF_16LE))));
  }

  @Test
  void linesThatEndInCrAloneAreNotTakenForOneKey() {
    assertThat(run("dedupe s", "a\rb\r").succeeds()).isEqualTo("a\nb\n");
    assertThat(run("dedupe s", "a\rb\rc\n").succeeds()).isEqualTo("a\rb\rc\n");
  }

  @ParameterizedTest
  @MethodSource("forms")
  void everyEncodingGivesTheKeysThatJavaGives(byte[] input) {
    assertThat(run("dedupe s", trickle(input), new ByteArrayOutputStream()).succeeds())
        .isEqualTo(KEYS);
    assertThat(run("check s", input).succeeds()).isEqualTo(KEYS);
    try (SketchStore store = SketchStore.openReadOnly(store())) {
      assertThat(KEYS.lines()).allMatch(store.open("s", MembershipFilter.class)::mightContain);
    }
  }

  @Test
  void linesOfAnyBytesAndLengthComeOutAsTheyWentIn() {
    Random random = new Random(1);
    StringBuilder lines = new StringBuilder("\u00ef\u00bb");
    for (int i = 0; i < 5000; i++) {
      random
          .ints(random.nextInt(i % 1000 == 0 ? 600_000 : 40), 0, 256)
          .filter(b -> b != '\n')
          .forEach(b -> lines.append((char) b));
      lines.append(" #").append(i).append('\n');
    }
    byte[] input = lines.toString().getBytes(ISO_8859_1);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    run("dedupe s", new ByteArrayInputStream(input), out).succeeds();
    assertThat(out.toByteArray()).isEqualTo(input);
  }

  @Test
  void gzipMembersThatArriveSeparatelyAreAllRead() throws IOException {
    InputStream members =
        new SequenceInputStream(
            trickle(gzip("a\n".getBytes(UTF_8))), trickle(gzip("b\n".getBytes(UTF_8))));
    assertThat(run("dedupe s", members, new ByteArrayOutputStream()).succeeds())
        .isEqualTo("a\nb\n");
  }

  @Test
  void damagedEncodingsAreErrors() throws IOException {
    run("dedupe s", Arrays.copyOf(gzip(KEYS.getBytes(UTF_8)), 15)).failsWith("gzip", "cut short");
    run("dedupe s", new byte[] {-1, -2, 'a', 0, 'b'}).failsWith("UTF-16");
  }

  @Test
  void aLinePastTheLimitIsRefusedAfterThoseBeforeIt() throws IOException {
    String longest = "x".repeat(LINE_LIMIT);
    Path file = file("big", longest + "\r\nb\n" + longest + "x\nc\n");
    Result result = run("dedupe s " + file).failsWith(file + ", line 3", "16 MiB");
    assertThat(result.out().lines().map(String::length)).containsExactly(LINE_LIMIT, 1);
  }

  @Test
  void filesAreReadInOrderAndCheckedFirst() throws IOException {
    Path first = file("first", "a\nb");
    run("dedupe s " + first + " missing").failsWith("missing", "no such file");
    run("dedupe s " + directory).failsWith("is a directory");
    assertThat(store()).doesNotExist();
    assertThat(run("dedupe s " + first + " -", "c\na\n").succeeds()).isEqualTo("a\nb\nc\n");
  }

  @Test
  void csvRecordsArePrintedAsWrittenUnderOneHeader() throws IOException {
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

  @Test
  void jsonKeysAreTheirValuesHoweverWritten() {
    String first = "{\"in\":{\"k\":1}, \"k\":\"\\u0041\"}\n";
    String input = first + "{\"k\":\"A\"}\n \n{\"k\":42}\n{\"k\":\"42\"}\n";
    assertThat(run("dedupe s --json-field k", input).succeeds()).isEqualTo(first + "{\"k\":42}\n");
    assertThat(run("check s", "A\n42\n1\n").succeeds()).isEqualTo("A\n42\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          --csv-column k | a,b/1,2         | line 1: there is no column 'k'; the header has 'a', 'b'
          --csv-column k | k:b/1:2         | is --delimiter right?
          --csv-column k | k,k/1,2         | several columns
          --csv-column k | a,k/1,2/3       | line 3: 'k' is column 2, but this record has only 1
          --csv-column k | k/"open/x       | not valid CSV
          --csv-column k | k,v/1,2^3,4/    | a CR stands outside quotes
          --json-field k | {"k":1}/{"a":1} | line 2: there is no field 'k'; the object has [a]
          --json-field k | {"k":[]}        | must be a string
          --json-field k | {"k":1,"k":2}   | appears twice
          --json-field k | {"k":1}{"k":2}  | more follows
          --json-field k | [{"k":1}]       | not a JSON object
          --json-field k | {"k":1          | not valid JSON
          --keys long    | 1/1.5           | line 2: --keys long needs a whole number
          """)
  void badRecordsAreNamed(String options, String input, String message) {
    run("dedupe s " + options, input.replace('/', '\n').replace('^', '\r')).failsWith(message);
  }

  @Test
  void longKeysMeetThoseOfJavaAndAreNeverWronglyAbsent() {
    try (SketchStore store = SketchStore.open(store())) {
      store.bloom("ids", 100, 1e-6).add(Long.MIN_VALUE);
      store.bloom("words", 100, 1e-6).add("42");
      store.bloom("both", 100, 1e-6).add("42");
      store.bloom("both", 100, 1e-6).add(7L);
    }
    String min = Long.MIN_VALUE + "\n";
    run("add ids --keys long", "+07\n").succeeds();
    assertThat(run("check ids --keys long", min + "7\n8\n").succeeds()).isEqualTo(min + "7\n");
    run("check ids", min).failsWith("add --keys long");
    run("add ids --keys text", min).failsWith("only long keys");
    run("check words --keys long", "42").failsWith("only text keys");
    run("check both", "42").failsWith("choose");
    assertThat(run("check both --keys text", "42\n7").succeeds()).isEqualTo("42\n");
  }

  /** Gives one byte a read, and never knows of more, like the slowest pipe. */
  private static InputStream trickle(byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(1, length));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }
}
