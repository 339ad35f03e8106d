package io.sketchbook.cli.command;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Console;
import io.sketchbook.cli.console.StandardStreams;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.input.InputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** The base of all subcommands, which gives them the console and the store. */
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand private RootCommand root;

  private Optional<Terminal> outputTerminal = Optional.empty();

  /** Returns the exit status. */
  @Override
  public abstract Integer call() throws IOException;

  final Console console() {
    return root.console;
  }

  /**
   * Returns the terminal behind standard output, at its present size. Ctrl-C also kills the process
   * that measures it, so a terminal that stops answering keeps its last size.
   */
  final Optional<Terminal> outputTerminal() {
    outputTerminal = console().terminal(Terminal.Stream.OUT).or(() -> outputTerminal);
    return outputTerminal;
  }

  final LostAddsWarning lostAddsWarning() {
    return root.lostAddsWarning;
  }

  /** Warns of those sketches that may have lost adds. */
  final void warnOfLostAdds(List<String> names) {
    try (SketchStore store = openStoreReadOnly()) {
      lostAddsWarning().check(store, names);
    }
  }

  final boolean storeExists() {
    return !Files.notExists(root.storeDirectory());
  }

  final SketchStore openOrCreateStore() {
    return ShutdownHook.closeOnExit(SketchStore.open(root.storeDirectory()));
  }

  final SketchStore openStore() {
    return ShutdownHook.closeOnExit(SketchStore.open(existingStore()));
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

  /** Opens sketches that are to be read as one, and warns of those that may have lost adds. */
  final <S extends Sketch> List<S> openAll(
      SketchStore store, List<String> names, Class<S> type, String remedy) {
    List<S> sketches = names.stream().map(name -> open(store, name, type, remedy)).toList();
    sketches.forEach(lostAddsWarning()::check);
    return sketches;
  }

  /**
   * Casts a sketch, or refuses it in the words of the command line. The library would name classes.
   */
  static <S> S require(Sketch sketch, Class<S> type, String remedy) {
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
              + root.storeDirectory().toAbsolutePath()
              + "; create a sketch first, or name the store with --store");
    }
    return root.storeDirectory();
  }
}
