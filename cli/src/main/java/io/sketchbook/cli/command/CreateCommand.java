package io.sketchbook.cli.command;

import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.kind.SpecArguments;
import io.sketchbook.cli.option.Requests;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "create",
    description = {
      "Create sketches.",
      "Does nothing if NAME already is that sketch, or a larger or more accurate one."
          + " A Bloom filter's default --fpp is 1%%."
    },
    footer = {
      "  sketchbook create fingerprint-set requests --window 24h",
      "  sketchbook create bloom users --capacity 100M --fpp 0.1%%",
      "  sketchbook create bloom users --capacity 1e8 --size 128MiB",
      "  sketchbook create scalable-bloom urls --max-size 2GB",
      "  sketchbook create expiring-bloom recent --capacity 5M --window 1h",
      "  sketchbook create hll visitors/2025-01-{01..31}",
      "  sketchbook create keyed-hll visitors-by-page",
      "  sketchbook create count-min hits --epsilon 0.001%% --conservative",
      "  sketchbook create top-k pages -k 20",
      "  sketchbook create top-k trending -k 20 --window 10m",
      "  sketchbook create ring caches --nodes a,b,c=2"
    })
final class CreateCommand extends Subcommand {
  @Mixin private SpecArguments arguments;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "NAME",
      description = "Any text of up to 512 bytes.")
  private List<String> names;

  @Override
  public Integer call() throws IOException {
    SketchSpec<?> spec = arguments.spec();
    try (SketchStore store = openOrCreateStore()) {
      Progress.forEach(console(), "creating", names, name -> create(store, name, spec));
    }
    return ExitStatus.SUCCESS;
  }

  private void create(SketchStore store, String name, SketchSpec<?> spec) {
    try (Sketch sketch =
        store
            .find(name, Sketch.class)
            .filter(present -> arguments.isMetBy(present.spec(), spec))
            .orElseGet(() -> store.openOrCreate(name, spec))) {
      lostAddsWarning().check(sketch);
      arguments.requireMetBy(sketch, spec);
      if (!Requests.hasLimitsOf(sketch.spec(), spec)) {
        console()
            .tell(
                "'%s' stays %s; to change its limits, use 'sketchbook set'"
                    .formatted(name, sketch.spec()));
      }
    }
  }
}
