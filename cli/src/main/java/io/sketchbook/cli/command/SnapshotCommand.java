package io.sketchbook.cli.command;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.console.Terminal;
import io.sketchbook.cli.input.InputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "snapshot",
    description = {
      "Write a checksummed copy of a sketch, while writers go on.",
      "It holds every add that returned before it began."
    },
    footer = {
      "  sketchbook snapshot users users.snap",
      "  sketchbook snapshot users | ssh standby sketchbook restore users"
    })
final class SnapshotCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The sketch.")
  private String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "The snapshot. Default, or -: standard output.")
  private Path file = InputFiles.STANDARD_STREAM;

  @Override
  public Integer call() throws IOException {
    boolean streams = file.equals(InputFiles.STANDARD_STREAM);
    if (streams && console().isTerminal(Terminal.Stream.OUT)) {
      throw new IllegalArgumentException(
          "a snapshot is binary; name a file, or redirect the output");
    }
    try (SketchStore store = openStoreReadOnly()) {
      lostAddsWarning().check(store, List.of(name));
      Progress.timed(
          console(),
          "copying",
          streams ? () -> store.snapshot(name, console().out()) : () -> store.snapshot(name, file));
    }
    return ExitStatus.SUCCESS;
  }
}
