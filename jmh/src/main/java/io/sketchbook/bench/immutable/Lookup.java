package io.sketchbook.bench.immutable;

import static io.sketchbook.bench.keys.Block.BATCH;

import io.sketchbook.KeyBatch;
import io.sketchbook.ReadableFilter;
import java.util.function.LongPredicate;

/** Asks a filter about keys. A benchmark's JVM has one of these, so the JIT inlines its calls. */
interface Lookup {
  /** Returns how many of the keys may be present. They are a whole number of batches. */
  int count(long[] keys);

  static Lookup each(LongPredicate filter) {
    return keys -> {
      int count = 0;
      for (long key : keys) {
        count += filter.test(key) ? 1 : 0;
      }
      return count;
    };
  }

  static Lookup of(ReadableFilter filter, boolean batched) {
    if (!batched) {
      return each(filter::mightContain);
    }
    KeyBatch batch = new KeyBatch(BATCH);
    boolean[] results = new boolean[BATCH];
    return keys -> {
      int count = 0;
      for (int from = 0; from < keys.length; from += BATCH) {
        batch.clear();
        for (int i = from; i < from + BATCH; i++) {
          batch.add(keys[i]);
        }
        count += filter.mightContainAll(batch, results);
      }
      return count;
    };
  }
}
