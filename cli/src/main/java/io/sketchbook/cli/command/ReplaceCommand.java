package io.sketchbook.cli.command;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.dedupe.JournalDirectory;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "replace",
    description = {
      "Put a staged sketch in the place of another, in one step.",
      "Processes that use either go on with the staged one."
    },
    footer = {
      "  sketchbook create bloom users.new --capacity 200M",
      "  sketchbook add users.new users.txt",
      "  sketchbook replace users users.new"
    })
final class ReplaceCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "NAME", description = "The sketch to replace.")
  private String name;

  @Parameters(index = "1", paramLabel = "STAGED", description = "A sketch of the same kind.")
  private String staged;

  @Override
  public Integer call() throws IOException {
    try (SketchStore store = openStore()) {
      new JournalDirectory(store).replace(name, staged);
    }
    warnOfLostAdds(List.of(name));
    return ExitStatus.SUCCESS;
  }
}
