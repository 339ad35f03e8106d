package io.sketchbook.cli;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.Sketch;
import io.sketchbook.TopK;
import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.Kept;
import io.sketchbook.cli.input.KeyReader;
import io.sketchbook.cli.input.RecordFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command of the form {@code NAME [FILE...]}, which gives keys to one sketch. */
abstract class KeyCommand extends Subcommand {
  interface Handler {
    /** Works on each chunk first, on the reading thread. */
    default void prepare(Chunk chunk) {}

    void handle(Chunk chunk) throws IOException;

    /** Works while no input comes, and says whether to be called again if that goes on. */
    default boolean whileIdle() throws IOException {
      return false;
    }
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

  @Mixin private KeyFormOption keys;

  @Override
  public final Integer call() throws IOException {
    files.forEach(StandardStreams::requireOpen);
    return run(new InputFiles(files, console().in(), format()));
  }

  abstract int run(InputFiles input) throws IOException;

  /** Says whether the command prints as it reads. */
  boolean prints() {
    return true;
  }

  /** Gives the handler each chunk. A dry run may have no sketch. */
  final void read(InputFiles input, @Nullable Sketch sketch, Kept kept, Handler handler)
      throws IOException {
    KeyForm form = sketch == null ? keys.form() : keys.formFor(sketch);
    if (sketch != null) {
      lostAdds().check(sketch);
    }
    IntFunction<KeyBatch> newBatch =
        sketch instanceof TopK top && !prints() ? top::newBatch : KeyBatch::new;
    long size = input.size();
    // Printed lines would run into the bar, and those of a stream often reach a terminal by a pipe.
    new Progress(console(), name, size, input::bytesRead, Display::bytes)
        .onlyIf(
            () ->
                prints()
                    ? size > 0 && !console().isTerminal(Terminal.Stream.OUT)
                    : size > 0 || !console().isTerminal(Terminal.Stream.IN))
        .showDuring(
            () -> {
              try (KeyReader reader =
                  new KeyReader(input, form, kept, newBatch, handler::prepare)) {
                for (Chunk chunk; (chunk = reader.next(handler::whileIdle)) != null; ) {
                  handler.handle(chunk);
                }
              }
            });
  }

  final boolean readsRecords() {
    return csvColumn != null || jsonField != null || delimiter != null;
  }

  RecordFormat format() {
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
