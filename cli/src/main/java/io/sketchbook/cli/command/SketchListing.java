package io.sketchbook.cli.command;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.kind.SketchReport;
import io.sketchbook.cli.report.Report;
import io.sketchbook.format.SketchFormatException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows that {@code list} and {@code watch} show. A sketch that cannot be read is noted as a
 * problem, and does not hide the others.
 */
final class SketchListing {
  static final List<String> COLUMNS =
      List.of(
          "name",
          "kind",
          "size",
          "estimatedKeys",
          "total",
          "perSecond",
          "fill",
          "fpp",
          "presentFpp",
          "standardError",
          "maxOvercount",
          "nodeCount",
          "window",
          "mayHaveLostAdds");

  final List<Report> rows = new ArrayList<>();
  final List<String> problems = new ArrayList<>();

  private final SketchStore store;
  private final List<String> named;
  private final LostAddsWarning lostAddsWarning;

  /** A missing sketch is a problem only if the user named it. Any other has just been deleted. */
  SketchListing(SketchStore store, List<String> named, LostAddsWarning lostAddsWarning) {
    this.store = store;
    this.named = named;
    this.lostAddsWarning = lostAddsWarning;
  }

  void add(String name) {
    try (Sketch sketch = store.open(name, Sketch.class)) {
      lostAddsWarning.check(sketch);
      rows.add(SketchReport.of(sketch));
    } catch (NoSuchSketchException e) {
      if (named.contains(name)) {
        problems.add(String.valueOf(e.getMessage()));
      }
    } catch (SketchFormatException | UncheckedIOException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
  }
}
