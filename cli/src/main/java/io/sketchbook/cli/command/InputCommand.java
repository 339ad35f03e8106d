package io.sketchbook.cli.command;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.Sketch;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.console.StandardStreams;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.input.BatchHandler;
import io.sketchbook.cli.input.BatchShape;
import io.sketchbook.cli.input.Field;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.KeyReader;
import io.sketchbook.cli.input.RecordFormat;
import io.sketchbook.cli.input.RetainedText;
import io.sketchbook.cli.option.KeyFormOption;
import io.sketchbook.cli.output.RecordSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command that reads records from files or from standard input. */
abstract class InputCommand extends Subcommand {
  static final String FILES =
      "Keys, one a line; plain or compressed. Default, or -: standard input.";

  @Mixin private InputOptions options;
  @Mixin KeyFormOption keys;

  @Override
  public final Integer call() throws IOException {
    files().forEach(StandardStreams::requireOpen);
    return run(new InputFiles(files(), console().in(), format(), options.readOptions(keys)));
  }

  abstract List<Path> files();

  abstract int run(InputFiles input) throws IOException;

  /** Says whether the command prints as it reads. */
  boolean prints() {
    return true;
  }

  /** Gives the handler each batch of keys, in a form that the sketch takes if there is one. */
  final void read(
      InputFiles input,
      String label,
      @Nullable Sketch sketch,
      RetainedText retained,
      BatchHandler handler)
      throws IOException {
    KeyForm form = sketch == null ? keys.form() : keys.formFor(sketch);
    if (sketch != null) {
      lostAddsWarning().check(sketch);
    }
    // A sketch's own batch may limit the length of keys, which only an update has to respect.
    IntFunction<KeyBatch> newKeys = sketch == null || prints() ? KeyBatch::new : sketch::newBatch;
    Field key = new Field(form, KeyFormOption.NAME, newKeys);
    read(input, label, new BatchShape(key, null, retained), handler);
  }

  /** Gives the handler each batch of the input, and shows the progress under a label. */
  final void read(InputFiles input, String label, BatchShape shape, BatchHandler handler)
      throws IOException {
    if (options.passesKeyless() && shape.retained() != RetainedText.RECORDS) {
      throw new IllegalArgumentException(
          "--missing pass is for dedupe and check, which print records; use --missing skip");
    }
    long size = input.size();
    Progress progress = new Progress(console(), label, size, input::bytesRead, Display::bytes);
    try (progress) {
      progress.showIf(() -> hasRoomForProgress(size));
      KeyReader.readAll(input, shape, handler);
    } finally {
      reportKeyless(input.keylessRecords());
    }
  }

  /** Returns standard output, as a place for records that end as those of the input do. */
  final RecordSink newSink() {
    return console().newSink().endingRecordsWith(options.terminator());
  }

  private void reportKeyless(long count) {
    if (count > 0) {
      console()
          .tell(
              "%s %s without a key"
                  .formatted(
                      options.passesKeyless() ? "passed" : "skipped",
                      count == 1 ? "1 record" : Display.value(count) + " records"));
    }
  }

  /**
   * Printed lines would run into the bar, and those of a stream often reach a terminal by a pipe.
   */
  private boolean hasRoomForProgress(long inputSize) {
    return prints()
        ? inputSize > 0 && !console().isTerminal(Terminal.Stream.OUT)
        : inputSize > 0 || !console().isTerminal(Terminal.Stream.IN);
  }

  final boolean readsRecords() {
    return options.readsRecords();
  }

  RecordFormat format() {
    return format(null);
  }

  /**
   * Returns the format that the options give, with groups from a column or field if one is named.
   */
  final RecordFormat format(@Nullable String group) {
    return options.format(group);
  }
}
