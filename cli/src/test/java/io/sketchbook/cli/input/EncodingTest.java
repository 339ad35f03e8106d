package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class EncodingTest extends InputTestBase {
  private static final String KEYS = "a\n홍길동\n😀 x\n";
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void markedTextGivesTheKeysThatJavaGives(String charset) throws IOException {
    byte[] input = ("\ufeff" + KEYS.replace("\n", "\r\n\r\n").strip()).getBytes(charset);
    assertThat(run("dedupe s", trickle(input), new ByteArrayOutputStream()).succeeds())
        .isEqualTo(KEYS);
    assertThat(run("check s", CompressionTest.pack(Compression.GZIP, input)).succeeds())
        .isEqualTo(KEYS);
    try (SketchStore store = SketchStore.openReadOnly(store())) {
      assertThat(KEYS.lines()).allMatch(store.open("s", MembershipFilter.class)::mightContain);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void joinedFilesReadAsTheFilesDo(String charset) throws IOException {
    byte[] input = text("~apple/pear/~pear/plum/").getBytes(charset);
    assertPrintsAndReads("", input, text("apple/pear/plum/"), text("apple/pear/pear/plum/"));
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, Straße €", "Shift_JIS, 表示", "UTF-16BE, 😀", "IBM037, key"})
  void theOptionNamesAnyCharset(String charset, String key) throws IOException {
    String line = key + "\n";
    assertPrintsAndReads("--encoding " + charset, (key + "\r\n").getBytes(charset), line, line);
  }

  @Test
  void aHeaderOrJsonThatIsNotUtf8AsksForTheOption() {
    byte[] table = text("Straße;Ort/A;1/A;2/").getBytes(WINDOWS);
    dedupe("--csv-column Straße", table).failsWith("line 1", "not UTF-8", "--encoding");
    assertPrintsAndReads(
        "--csv-column Straße --encoding windows-1252", table, text("Straße;Ort/A;1/"), "A\nA\n");
    dedupe("--json-field k", "{\"k\":\"é!\"}".getBytes(WINDOWS)).failsWith("--encoding");
  }

  @Test
  void noCharsetIsGuessedAndNoByteReplaced() {
    dedupe("", "ab\n".getBytes(UTF_16LE)).failsWith("--encoding UTF-16LE");
    dedupe("--encoding klingon", "a").failsWith("'klingon'", "no charset");
    dedupe("", new byte[] {-1, -2, 'a', 0, 'b'}).failsWith("not valid UTF-16LE");
    Result result = dedupe("--encoding US-ASCII", "a\nb\né\n").failsWith("line 3", "US-ASCII");
    assertThat(result.out()).isEqualTo("a\nb\n");
  }
}
