package io.sketchbook.cli.command;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.input.InputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = {
      "Check a snapshot, and install it as NAME in one step.",
      "A sketch of that name and kind is replaced; processes that use it move on."
    },
    footer = {
      "  sketchbook restore users users.snap",
      "  gunzip < users.snap.gz | sketchbook restore users"
    })
final class RestoreCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The name to give it.")
  private String name;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "The snapshot. Default, or -: standard input.")
  private Path file = InputFiles.STANDARD_STREAM;

  @Override
  public Integer call() throws IOException {
    requireSnapshot(file);
    try (SketchStore store = openOrCreateStore()) {
      Progress.timed(
          console(),
          "restoring",
          file.equals(InputFiles.STANDARD_STREAM)
              ? () -> store.restore(name, console().in())
              : () -> store.restore(name, file));
    }
    warnOfLostAdds(List.of(name));
    return ExitStatus.SUCCESS;
  }
}
