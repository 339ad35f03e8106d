package io.sketchbook.cli.command;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.offheap.WholeFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A file that is one immutable filter, and that never takes the place of other data. */
final class FilterFile {
  static final String KIND = "immutable-filter";

  private final Path file;
  private final List<Path> inputs;

  /** Checks the place at once, so that a mistake is found before a long input is read. */
  FilterFile(Path file, List<Path> inputs) throws IOException {
    this.file = file;
    this.inputs = inputs;
    checkedPlace();
  }

  static ImmutableFilter read(Path file) {
    InputFiles.requireReadable(file);
    if (!Files.isRegularFile(file)) {
      throw new IllegalArgumentException(
          "cannot read " + file + ": a filter must be a plain file, and not a stream");
    }
    return ImmutableFilter.map(file);
  }

  /** Returns once the file is on the disk. Until then, an earlier filter stays as it is. */
  void write(ByteBuffer filter) throws IOException {
    Path place = checkedPlace();
    try {
      WholeFiles.write(
          place, out -> out.write(filter.array(), filter.arrayOffset(), filter.limit()));
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + e.getMessage(), e);
    }
  }

  private Path checkedPlace() throws IOException {
    boolean exists = Files.exists(file);
    Path place = exists && Files.isRegularFile(file) ? file.toRealPath() : file.toAbsolutePath();
    Path directory = place.resolveSibling(".");
    if (file.equals(InputFiles.STANDARD_STREAM) || (exists && !Files.isRegularFile(file))) {
      throw refusal("a filter needs a plain file of its own");
    } else if (place.toString().endsWith(".sketch")) {
      throw refusal("names that end in .sketch are for the sketches of a store");
    } else if (!Files.isDirectory(directory)) {
      throw refusal("its directory does not exist");
    } else if (!Files.isWritable(directory)) {
      throw refusal("its directory is not writable");
    } else if (exists) {
      requireReplaceable();
    }
    return place;
  }

  /** An empty file, such as mktemp makes, holds nothing to lose. */
  private void requireReplaceable() throws IOException {
    for (Path input : inputs) {
      if (!input.equals(InputFiles.STANDARD_STREAM) && Files.isSameFile(input, file)) {
        throw refusal("it is also an input");
      }
    }
    try {
      if (Files.size(file) > 0) {
        read(file);
      }
    } catch (SketchFormatException e) {
      throw refusal(
          (e.needsUpgrade()
                  ? "it is a filter from a later release"
                  : "it exists, and is not a sound immutable filter")
              + "; name the filter before the inputs, or remove this file first");
    }
  }

  private IllegalArgumentException refusal(String cause) {
    return new IllegalArgumentException("cannot write " + file + ": " + cause);
  }
}
