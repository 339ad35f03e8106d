package io.sketchbook.stress;

import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import java.nio.file.Path;

/**
 * Hands each jcstress state a new number and a shared sketch, and starts another before that fills.
 */
final class Turns<S extends Sketch> {
  /** What a sketch must have room for. Far more than the states that are alive at one time. */
  static final int PER_SKETCH = 500_000;

  /** The system property that names the directory for the stores. */
  static final String DIRECTORY = "sketchbook.stress.directory";

  static final SketchStore STORE =
      SketchStore.open(Path.of(System.getProperty(DIRECTORY), "" + ProcessHandle.current().pid()));

  record Turn<S>(S sketch, long number) {}

  private final String name;
  private final SketchSpec<S> spec;
  private S sketch;
  private long count;

  Turns(String name, SketchSpec<S> spec) {
    this.name = name;
    this.spec = spec;
  }

  synchronized Turn<S> next() {
    if (count % PER_SKETCH == 0) {
      long generation = count / PER_SKETCH;
      STORE.delete(name + (generation - 2));
      sketch = STORE.openOrCreate(name + generation, spec);
    }
    return new Turn<>(sketch, count++);
  }
}
