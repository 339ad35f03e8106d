package io.sketchbook.cli.command;

import io.sketchbook.Sketch;
import io.sketchbook.cli.input.BatchHandler;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.input.RetainedText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command of the form {@code NAME [FILE...]}, which gives keys to one sketch. */
abstract class KeyCommand extends InputCommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The sketch.")
  String name;

  @Parameters(index = "1..*", paramLabel = "FILE", description = FILES)
  private List<Path> files = new ArrayList<>();

  @Override
  final List<Path> files() {
    return files;
  }

  /** Gives the handler each batch of the input. The sketch is null if a dry run finds none. */
  final void read(
      InputFiles input, @Nullable Sketch sketch, RetainedText retained, BatchHandler handler)
      throws IOException {
    read(input, name, sketch, retained, handler);
  }
}
