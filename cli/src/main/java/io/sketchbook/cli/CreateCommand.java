package io.sketchbook.cli;

import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "create",
    description = {
      "Create a sketch.",
      "Does nothing if NAME already is that sketch. A filter's default --fpp is 1%%."
    },
    footer = {
      "  sketchbook create bloom users --capacity 100M --fpp 0.1%%",
      "  sketchbook create bloom users --capacity 1e8 --size 128MiB",
      "  sketchbook create scalable-bloom urls --max-size 2GB",
      "  sketchbook create expiring-bloom recent --capacity 5M --window 1h"
    })
final class CreateCommand extends Subcommand {
  @Mixin private SpecOptions options;

  @Parameters(index = "1", paramLabel = "NAME", description = "Any text of up to 512 bytes.")
  private String name;

  @Override
  public Integer call() throws IOException {
    SketchSpec<?> spec = options.spec();
    try (SketchStore store = openOrCreateStore()) {
      if (store.find(name, Sketch.class).isEmpty()) {
        new JournalDirectory(store, name).forgetDebts();
      }
      store.openOrCreate(name, spec);
    }
    return Main.SUCCESS;
  }
}
