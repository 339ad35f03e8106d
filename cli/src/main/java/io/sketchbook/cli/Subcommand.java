package io.sketchbook.cli;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.InputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** What all commands have: the console and the store. */
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand private Main main;

  /** Returns the exit status. */
  @Override
  public abstract Integer call() throws IOException;

  final Console console() {
    return main.console;
  }

  final LostAddsWarning lostAdds() {
    return main.lostAdds;
  }

  /** Opens each sketch read-only, since closing one that is open for writing costs a sync. */
  final void warnOfLostAdds(List<String> names) {
    try (SketchStore store = openStoreReadOnly()) {
      lostAdds().check(store, names);
    }
  }

  final boolean storeExists() {
    return !Files.notExists(main.storeDirectory());
  }

  final SketchStore openOrCreateStore() {
    return Shutdown.closing(SketchStore.open(main.storeDirectory()));
  }

  final SketchStore openStore() {
    return Shutdown.closing(SketchStore.open(existingStore()));
  }

  final SketchStore openStoreReadOnly() {
    return SketchStore.openReadOnly(existingStore());
  }

  final void requireSnapshot(Path file) {
    StandardStreams.requireOpen(file);
    InputFiles.requireReadable(file);
    if (file.equals(InputFiles.STANDARD_STREAM) && console().isTerminal(Terminal.Stream.IN)) {
      throw new IllegalArgumentException(
          "a snapshot is binary; name a file, or redirect the input");
    }
  }

  static <S extends Sketch> S open(SketchStore store, String name, Class<S> type, String remedy) {
    return require(store.open(name, Sketch.class), type, remedy);
  }

  /**
   * Refuses another kind in the words of the command line, where the library would name classes.
   */
  static <S extends Sketch> S require(Sketch sketch, Class<S> type, String remedy) {
    if (!type.isInstance(sketch)) {
      throw new IllegalArgumentException(
          "'%s' is of kind %s; %s".formatted(sketch.name(), sketch.spec().kind(), remedy));
    }
    return type.cast(sketch);
  }

  private Path existingStore() {
    if (!storeExists()) {
      throw new IllegalArgumentException(
          "there is no store at "
              + main.storeDirectory().toAbsolutePath()
              + "; create a sketch first, or name the store with --store");
    }
    return main.storeDirectory();
  }
}
