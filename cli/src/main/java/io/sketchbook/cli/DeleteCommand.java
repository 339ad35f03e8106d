package io.sketchbook.cli;

import io.sketchbook.SketchStore;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "delete",
    description = {"Delete sketches.", "Processes that use them get an error from then on."},
    footer = "  sketchbook delete seen")
final class DeleteCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "NAME", description = "The sketches.")
  private List<String> names;

  @Override
  public Integer call() throws IOException {
    int status = Main.SUCCESS;
    try (SketchStore store = openStore()) {
      for (String name : names) {
        if (store.delete(name)) {
          new JournalDirectory(store, name).forgetDebts();
        } else {
          console().tell("there is no sketch named '" + name + "'; see 'sketchbook list'");
          status = Main.FAILURE;
        }
      }
    }
    return status;
  }
}
