package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.keys.Keys;
import java.io.IOException;
import java.util.Locale;

/** The longest single add while a fingerprint set grows from empty, and the space on the way. */
final class SetStalls {
  private static final double TARGET_MILLIS = 20;
  private static final double TARGET_BITS = 125;
  private static final int SIZES_SEEN = 1000;

  private SetStalls() {}

  static String run(Lab lab) throws IOException {
    long count = lab.shrink(100_000_000);
    long longest = 0;
    double bits = 0;
    int sizes = 0;
    try (SketchStore store = lab.newStore()) {
      FingerprintSet set = store.fingerprintSet("set");
      set.add(-1); // A store's first add syncs its mark.
      for (long index = 0, last = System.nanoTime(); index < count; index++) {
        set.add(Keys.number(index));
        if (index >= count / 2 && index % (count / 2 / SIZES_SEEN) == 0) {
          bits += 8.0 * set.sizeInBytes() / index;
          sizes++;
        }
        long now = System.nanoTime();
        longest = Math.max(longest, now - last);
        last = now;
      }
    }
    Table table = new Table("figure", "value", "times as good (target)");
    table.add(
        "longest add, ms",
        number(longest / 1e6),
        lab.targets().judge(TARGET_MILLIS * 1e6 / longest, 1.0));
    table.add(
        "bits a key in the named file, over the last doubling",
        number(bits / sizes),
        lab.targets().judge(TARGET_BITS * sizes / bits, 1.0));
    return table.section(
        String.format(Locale.ROOT, "A fingerprint set on its way to %,d keys", count));
  }
}
