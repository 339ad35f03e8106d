package io.sketchbook.cli.command;

import io.sketchbook.Sketch;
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
    name = "merge",
    description = {
      "Merge sketches into TARGET, which is created if needed.",
      "Counts are added, so a count-min, top-k or counting-bloom that is merged twice counts twice."
    },
    footer = {
      "  sketchbook merge week monday tuesday",
      "  sketchbook merge january --prefix visitors/2025-01"
    })
final class MergeCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "TARGET", description = "The sketch that changes.")
  private String target;

  @Parameters(index = "1..*", paramLabel = "SOURCE", description = "Sketches of its kind.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Override
  public Integer call() throws IOException {
    try (SketchStore store = openStore()) {
      List<String> sources = new ArrayList<>(prefix.selectAtLeastOne(store, names));
      if (!names.contains(target)) {
        sources.remove(target); // The prefix may match it too.
      }
      Progress.timed(console(), "merging", () -> store.merge(target, sources));
      // A source's loss passes to the target, so only then is it worth finding the source.
      if (store.open(target, Sketch.class).mayHaveLostAdds()) {
        warnOfLostAdds(sources);
        lostAddsWarning().warnOf(target);
      }
    }
    return ExitStatus.SUCCESS;
  }
}
