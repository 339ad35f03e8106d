package io.sketchbook.cli;

import io.sketchbook.KeyForm;
import io.sketchbook.SetSketch;
import io.sketchbook.Sketch;
import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.KeyReader;
import io.sketchbook.cli.input.RecordFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command of the form {@code NAME [FILE...]}, which gives keys to one sketch. */
abstract class KeyCommand extends Subcommand {
  enum Keys {
    TEXT,
    LONG
  }

  @Parameters(index = "0", paramLabel = "NAME", description = "The sketch.")
  String name;

  @Parameters(
      index = "1..*",
      paramLabel = "FILE",
      description = "Keys, one a line; plain or gzip. Default, or -: standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--csv-column",
      paramLabel = "NAME",
      description = "Read CSV with a header, and take keys from this column.")
  private @Nullable String csvColumn;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "The CSV delimiter: a character, or tab. Default: a comma.")
  private @Nullable String delimiter;

  @Option(
      names = "--json-field",
      paramLabel = "NAME",
      description = "Read one JSON object a line, and take keys from this field.")
  private @Nullable String jsonField;

  @Option(
      names = "--keys",
      paramLabel = "text|long",
      description = "With long, keys are decimal numbers that stand for Java longs.")
  private @Nullable Keys keys;

  @Override
  public final Integer call() throws IOException {
    return run(new InputFiles(files, console().in(), format()));
  }

  abstract int run(InputFiles input) throws IOException;

  final KeyReader readKeys(InputFiles input, SetSketch sketch) {
    return new KeyReader(
        input, formFor(sketch), /* keepsText= */ false, sketch::newBatch, chunk -> {});
  }

  final KeyReader readRecords(InputFiles input, SetSketch sketch, Consumer<Chunk> prepare) {
    return new KeyReader(input, formFor(sketch), /* keepsText= */ true, sketch::newBatch, prepare);
  }

  /** The text 42 is not the long 42, so keys of the wrong form would all seem absent. */
  private KeyForm formFor(Sketch sketch) {
    Set<KeyForm> held = sketch.keyForms();
    if (keys == null && held.contains(KeyForm.LONG)) {
      throw new IllegalArgumentException(
          held.size() == 1
              ? "'" + name + "' holds long keys; add --keys long"
              : "'" + name + "' holds long keys and others; choose --keys long or --keys text");
    }
    if (keys == Keys.TEXT && held.equals(Set.of(KeyForm.LONG))) {
      throw new IllegalArgumentException("'" + name + "' holds only long keys; use --keys long");
    }
    if (keys == Keys.LONG && held.equals(Set.of(KeyForm.BYTES))) {
      throw new IllegalArgumentException("'" + name + "' holds only text keys; drop --keys long");
    }
    return keys == Keys.LONG ? KeyForm.LONG : KeyForm.BYTES;
  }

  private RecordFormat format() {
    if (csvColumn != null && jsonField != null) {
      throw new IllegalArgumentException("give --csv-column or --json-field, not both");
    }
    if (csvColumn != null) {
      return RecordFormat.csv(csvColumn, delimiter == null ? ',' : parseDelimiter(delimiter));
    }
    if (delimiter != null) {
      throw new IllegalArgumentException("--delimiter needs --csv-column");
    }
    return jsonField == null ? RecordFormat.lines() : RecordFormat.json(jsonField);
  }

  private static char parseDelimiter(String text) {
    if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (!text.matches("[\\p{ASCII}&&[^\"\r\n]]")) {
      throw new IllegalArgumentException(
          "--delimiter is '" + text + "', but must be tab or one ASCII character, and no quote");
    }
    return text.charAt(0);
  }
}
