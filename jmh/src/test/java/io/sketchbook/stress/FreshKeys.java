package io.sketchbook.stress;

import io.sketchbook.FilterSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import java.nio.file.Path;

/** Hands each jcstress state a new key in a shared filter, and starts another before that fills. */
final class FreshKeys<F extends MembershipFilter> {
  /** What a filter must have room for. Far more than the states that are alive at one time. */
  static final int KEYS_PER_FILTER = 500_000;

  /** The system property that names the directory for the stores. */
  static final String DIRECTORY = "sketchbook.stress.directory";

  private static final SketchStore STORE =
      SketchStore.open(Path.of(System.getProperty(DIRECTORY), "" + ProcessHandle.current().pid()));

  private final String name;
  private final FilterSpec<F> spec;
  private F filter;
  private long count;

  FreshKeys(String name, FilterSpec<F> spec) {
    this.name = name;
    this.spec = spec;
  }

  synchronized FreshKey<F> next() {
    if (count % KEYS_PER_FILTER == 0) {
      long generation = count / KEYS_PER_FILTER;
      STORE.delete(name + (generation - 2));
      filter = STORE.openOrCreate(name + generation, spec);
    }
    return new FreshKey<>(filter, count++);
  }

  record FreshKey<F extends MembershipFilter>(F filter, long value) {
    private static final ThreadLocal<KeyBatch> BATCH = new ThreadLocal<>();

    boolean add() {
      return filter.add(value);
    }

    boolean addInBatch() {
      if (BATCH.get() == null) {
        BATCH.set(filter.newBatch(1));
      }
      KeyBatch batch = BATCH.get();
      batch.clear();
      batch.add(value);
      return filter.addAll(batch) == 1;
    }

    boolean isFound() {
      return filter.mightContain(value);
    }
  }
}
