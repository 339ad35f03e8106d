package io.sketchbook.cli.command;

import io.sketchbook.NoSuchSketchException;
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
    name = "dismiss",
    description = {
      "Clear the warning that sketches may have lost adds.",
      "It brings no key back: first add the missing keys again, unless you can do without them."
    },
    footer = {"  sketchbook dismiss seen", "  sketchbook dismiss --prefix visitors/"})
final class DismissCommand extends Subcommand {
  @Parameters(paramLabel = "NAME", description = "The sketches.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Override
  public Integer call() throws IOException {
    List<String> problems = new ArrayList<>();
    try (SketchStore store = openStore()) {
      Progress.forEach(
          console(),
          "syncing",
          prefix.select(store, names),
          name -> {
            try {
              store.dismissLostAdds(name);
            } catch (NoSuchSketchException e) {
              problems.add(String.valueOf(e.getMessage()));
            }
          });
    }
    problems.forEach(console()::tell);
    return problems.isEmpty() ? ExitStatus.SUCCESS : ExitStatus.FAILURE;
  }
}
