package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jackson judges which records are JSON, and what their keys are. */
class JsonSyntaxTest {
  private static final List<String> SAMPLES =
      List.of(
          "{\"a\":[1,-0.5e+3,{\"k\":null},[],{}],\"k\":\"plain text of some length\",\"z\":true}",
          " { \"\\u006b\" : \"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\u20AC\" ,\t\"v\" : [ NaN , false ] } ",
          "{\"é\":\"Жук 한글\",\"k\":\"ü한 \\u0041é\",\"v\":-Infinity}",
          "{\"k\":12345678901234567890.25E-7,\"v\":0}");
  private static final String NOISE = "\"\\{}[],:.-+01eEuntf/ \t\r\0\u001f\u007fé한";

  private final JsonFactory jackson =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private final FieldPaths paths = FieldPaths.of(List.of("k"));
  private final RawRecords records =
      new RawRecords(
          new RecordBatch(
              new BatchShape(new Field(KeyForm.BYTES, "", KeyBatch::new), null, RetainedText.KEYS),
              new ReadOptions(
                  null, (byte) '\n', false, false, ReadOptions.Missing.STOP, List.of())));

  @Test
  @Tag("slow")
  void mutatedRecordsAreReadAsJacksonReadsThem() throws IOException {
    Random random = new Random(1);
    int trials = 20_000;
    int valid = 0;
    for (int trial = 0; trial < trials; trial++) {
      StringBuilder record = new StringBuilder(SAMPLES.get(trial % SAMPLES.size()));
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(record.length());
        int noise = random.nextInt(NOISE.length());
        record.replace(
            at, at + random.nextInt(2), NOISE.substring(noise, noise + random.nextInt(2)));
      }
      Optional<String> expected = jacksonsKey(record.toString());
      assertThat(keyOf(record.toString().getBytes(UTF_8))).as("%s", record).isEqualTo(expected);
      valid += expected.isPresent() ? 1 : 0;
    }
    assertThat(valid).isBetween(trials / 4, trials * 3 / 4);
  }

  @Test
  void aCharacterThatLacksAByteIsRefusedAtEveryOffset() {
    for (String character : List.of("é", "한", "😀")) {
      for (int offset = 0; offset < 2 * Long.BYTES; offset++) {
        String key = "é" + "x".repeat(offset) + character;
        byte[] record = ("{\"k\":\"" + key + "\"}").getBytes(UTF_8);
        assertThat(keyOf(record)).hasValue(key);
        for (int back = 1; back <= character.getBytes(UTF_8).length; back++) {
          byte[] damaged = record.clone();
          damaged[record.length - 2 - back] = 'x';
          assertThat(keyOf(damaged)).isEmpty();
        }
      }
    }
  }

  private Optional<String> keyOf(byte[] record) {
    RecordBatch batch = records.batch;
    batch.clear();
    records.belongTo("", (raw, into) -> new FieldKeys(List.of("k"), paths, raw, into).findAll());
    records.add(record, 0, record.length, 1, false);
    records.extract();
    return batch.isEmpty()
        ? Optional.empty()
        : Optional.of(new String(batch.text(), batch.start(0), batch.length(0), UTF_8));
  }

  private Optional<String> jacksonsKey(String record) throws IOException {
    // Controls behind an object count as blank, as they do in a line of their own.
    try (JsonParser parser = jackson.createParser(record.replaceAll("[\0- ]+\\z", ""))) {
      String key = null;
      boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
      for (String name;
          isObject && (name = parser.nextFieldName()) != null;
          parser.skipChildren()) {
        if (parser.nextToken().isScalarValue() && name.equals("k")) {
          key = parser.getText();
        }
      }
      return parser.nextToken() == null ? Optional.ofNullable(key) : Optional.empty();
    } catch (JsonProcessingException invalid) {
      return Optional.empty();
    }
  }
}
