package io.sketchbook.cli;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "list",
    description = "Show all sketches, how full they are and how accurate.",
    footer = {"  sketchbook list", "  sketchbook list --json | jq -r '.[].name'"})
final class ListCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of("name", "kind", "size", "estimatedKeys", "fill", "fpp", "presentFpp");

  @Mixin private ReportFormat format;

  @Override
  public Integer call() throws IOException {
    List<Facts> rows = new ArrayList<>();
    int status = storeExists() ? collect(rows) : Main.SUCCESS;
    console().print(format.renderAll(rows, COLUMNS));
    return status;
  }

  /** One damaged file is reported, and does not hide the others. */
  private int collect(List<Facts> rows) {
    int status = Main.SUCCESS;
    try (SketchStore store = openStoreReadOnly()) {
      for (String name : store.names()) {
        try (Sketch sketch = store.open(name, Sketch.class)) {
          rows.add(Facts.of(sketch));
        } catch (NoSuchSketchException expected) {
          // It has just been deleted.
        } catch (SketchFormatException | UncheckedIOException e) {
          console().tell(String.valueOf(e.getMessage()));
          status = Main.FAILURE;
        }
      }
    }
    return status;
  }
}
