package io.sketchbook.bench.filter;

import static io.sketchbook.bench.keys.Block.BATCH;

import io.sketchbook.FilterSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Form;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** Any of Sketchbook's filters, through the public API. */
final class SketchbookFilter extends Filter {
  static final Duration WINDOW = Duration.ofDays(30);

  private final LateClock clock = new LateClock();
  private final SketchStore store;
  private final MembershipFilter filter;
  private final KeyBatch batch;
  private final boolean[] results = new boolean[BATCH];

  SketchbookFilter(Path directory, FilterSpec<?> spec) {
    store = SketchStore.builder(directory).clock(clock).open();
    filter = store.openOrCreate("filter", spec);
    batch = filter.newBatch(BATCH);
  }

  @Override
  boolean add(long key) {
    return filter.add(key);
  }

  @Override
  boolean add(String key) {
    return filter.add(key);
  }

  @Override
  boolean contains(long key) {
    return filter.mightContain(key);
  }

  @Override
  boolean contains(String key) {
    return filter.mightContain(key);
  }

  @Override
  int add(Block keys, boolean batched) {
    if (hasOwnLoop(keys, batched)) {
      return super.add(keys, batched);
    }
    int count = 0;
    if (batched) {
      for (int from = 0; from < BLOCK; from += BATCH) {
        count += filter.addAll(keys.copyTo(batch, from), results);
      }
    } else {
      for (int i = 0; i < BLOCK; i++) {
        count += keys.addTo(filter, i) ? 1 : 0;
      }
    }
    return count;
  }

  @Override
  int contains(Block keys, boolean batched) {
    if (hasOwnLoop(keys, batched)) {
      return super.contains(keys, batched);
    }
    int count = 0;
    if (batched) {
      for (int from = 0; from < BLOCK; from += BATCH) {
        count += filter.mightContainAll(keys.copyTo(batch, from), results);
      }
    } else {
      for (int i = 0; i < BLOCK; i++) {
        count += keys.isIn(filter, i) ? 1 : 0;
      }
    }
    return count;
  }

  @Override
  int addBatches(long[] keys) {
    int count = 0;
    for (int from = 0; from < keys.length; from += BATCH) {
      count += filter.addAll(fill(keys, from), results);
    }
    return count;
  }

  @Override
  int containsBatches(long[] keys) {
    int count = 0;
    for (int from = 0; from < keys.length; from += BATCH) {
      count += filter.mightContainAll(fill(keys, from), results);
    }
    return count;
  }

  @Override
  long bits() {
    return filter.sizeInBytes() * Byte.SIZE;
  }

  @Override
  void backdate(double windows) {
    clock.lagMillis = (long) (windows * WINDOW.toMillis());
  }

  @Override
  public void close() {
    store.close();
  }

  /** The commonest calls run in the same loops as the peers', with no choice of form in them. */
  private static boolean hasOwnLoop(Block keys, boolean batched) {
    return keys.form == Form.LONG || (keys.form == Form.STRING && !batched);
  }

  private KeyBatch fill(long[] keys, int from) {
    batch.clear();
    for (int i = from, to = Math.min(from + BATCH, keys.length); i < to; i++) {
      batch.add(keys[i]);
    }
    return batch;
  }

  /** Still asks the system for the time, since that is part of an expiring filter's cost. */
  private static final class LateClock implements InstantSource {
    long lagMillis;

    @Override
    public long millis() {
      return System.currentTimeMillis() - lagMillis;
    }

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(millis());
    }
  }
}
