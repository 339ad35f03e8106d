package io.sketchbook.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class JsonTest extends InputTestBase {
  @Test
  void keysAreTheirValuesHoweverWritten() {
    String first = "{\"in\":{\"k\":1}, \"k\":\"\\u0041\"}\n";
    String input = first + "{\"k\":\"A\"}\r\n \n{\"k\":42}\n{\"k\":\"42\"}\n";
    assertPrintsAndReads("--json-field k", utf8(input), first + "{\"k\":42}\n", text("A/A/42/42/"));
  }

  @Test
  void halvesOfEmojiStayDifferent() {
    String input = json("{'t':'\\ud83d'}/{'t':'\\ud83e'}/{'t':'?'}/{'t':'😀'}/");
    assertThat(dedupe("--json-field t", input + json("{'t':'\\ud83d\\ude00'}")).succeeds())
        .isEqualTo(input);
  }

  @Test
  void anyNumberIsRead() {
    String digits = "9".repeat(1001);
    String input = json("{'k':1,'v':NaN}/{'k':2,'v':-Infinity}/{'k':" + digits + "}/");
    assertPrintsAndReads("--json-field k", utf8(input), input, text("1/2/" + digits + "/"));
  }

  @Test
  void dotsLeadIntoObjectsAndArraysUnlessANameHasThem() {
    String first = json("{'m':{'u':'a'}}/");
    String last = json("{'m':{'u':'a'},'m.u':'b'}/");
    byte[] input = utf8(first + json("{'x':{'u':1},'m':{'v':[{}],'u':'a'}}/") + last);
    assertPrintsAndReads("--json-field m.u", input, first + last, text("a/a/b/"));
    assertThat(keysOf("--json-field m.1.u", utf8(json("{'m':[{'u':1},{'u':2}]}"))))
        .isEqualTo("2\n");
  }

  @Test
  void namesMayDifferOnEveryLine() {
    StringBuilder input = new StringBuilder();
    for (int i = 0; i < 20_000; i++) {
      input.append("{\"name").append(i).append("\":0,\"k\":").append(i).append("}\n");
    }
    assertThat(dedupe("--json-field k", input.toString()).succeeds()).isEqualTo(input.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'k':1}/{'a':1}    | line 2: there is no field 'k'; the object has [a]
          {'k':null}         | is null; to go on, give --missing skip or --missing pass
          {'k':[]}           | must be a string
          {'k':1,'k':2}      | appears twice
          {'k':1}{'k':2}     | more follows
          [{'k':1}]          | not a JSON object
          {'k':1             | the line ends inside the object
          {'k':1,/'v':2}     | line 1: not valid JSON
          {'k':1}/{'k':+1}   | line 2: not valid JSON near
          """)
  void badRecordsAreNamedInPlainWords(String input, String message) {
    assertThat(dedupe("--json-field k", json(input)).failsWith(message).err())
        .doesNotContain("Feature", "jackson", "`");
  }

  @Test
  void theLimitOfNestingIsNamed() {
    dedupe("--json-field k", "{\"v\":" + "[".repeat(2000)).failsWith("nested deeper");
  }

  private static String json(String shorthand) {
    return text(shorthand).replace('\'', '"');
  }
}
