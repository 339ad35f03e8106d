package io.sketchbook.cli.command;

import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.option.PrefixOption;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "delete",
    description = {"Delete sketches.", "Processes that use them get an error from then on."},
    footer = {"  sketchbook delete seen", "  sketchbook delete --prefix visitors/2024-"})
final class DeleteCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The sketches.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Override
  public Integer call() throws IOException {
    List<String> missing = new ArrayList<>();
    try (SketchStore store = openStore()) {
      Progress.forEach(
          console(),
          "deleting",
          prefix.select(store, names),
          name -> {
            if (!store.delete(name) && names.contains(name)) {
              missing.add(name);
            }
          });
    }
    for (String name : missing) {
      console().tell("there is no sketch named '" + name + "'; see 'sketchbook list'");
    }
    return missing.isEmpty() ? ExitStatus.SUCCESS : ExitStatus.FAILURE;
  }
}
