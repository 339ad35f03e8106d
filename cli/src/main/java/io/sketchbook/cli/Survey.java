package io.sketchbook.cli;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.format.SketchFormatException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The facts of many sketches. One that cannot be read is noted, and does not hide the others. */
final class Survey {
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
          "mayHaveLostAdds");

  final List<Facts> rows = new ArrayList<>();
  final List<String> problems = new ArrayList<>();

  private final SketchStore store;
  private final List<String> named;
  private final LostAddsWarning lostAdds;

  /** It is a problem if a named sketch is missing. Any other has just been deleted. */
  Survey(SketchStore store, List<String> named, LostAddsWarning lostAdds) {
    this.store = store;
    this.named = named;
    this.lostAdds = lostAdds;
  }

  void add(String name) {
    try (Sketch sketch = store.open(name, Sketch.class)) {
      lostAdds.check(sketch);
      rows.add(Facts.of(sketch));
    } catch (NoSuchSketchException e) {
      if (named.contains(name)) {
        problems.add(String.valueOf(e.getMessage()));
      }
    } catch (SketchFormatException | UncheckedIOException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
  }
}
