package io.sketchbook.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.DistinctCounts;
import io.sketchbook.Key;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Numbered visits for a keyed HyperLogLog. Visit n adds the key n to one of a million pages, which
 * are as popular as Zipf's law says. So a few thousand visits give groups of every form.
 */
public final class Visits {
  /** Groups of more than 64 keys are estimated from registers. */
  public static final KeyedHyperLogLogSpec SPEC = KeyedHyperLogLogSpec.of(10);

  private static final int BATCH = 300;

  private Visits() {}

  public static String pageOf(long visit) {
    return "/pages/" + (long) StrictMath.pow(1e6, new SplittableRandom(visit).nextDouble());
  }

  /** Adds the visits from {@code from} to {@code to - 1}, one at a time. */
  public static KeyedHyperLogLog add(KeyedHyperLogLog sketch, long from, long to) {
    LongStream.range(from, to).forEach(visit -> sketch.add(pageOf(visit), visit));
    return sketch;
  }

  public static KeyedHyperLogLog addInBatches(KeyedHyperLogLog sketch, long from, long to) {
    KeyBatch pages = sketch.newBatch(BATCH);
    KeyBatch keys = new KeyBatch(BATCH);
    for (long visit = from; visit < to; visit++) {
      pages.add(pageOf(visit));
      keys.add(visit);
      if (keys.isFull() || visit == to - 1) {
        sketch.addAll(pages, keys);
        pages.clear();
        keys.clear();
      }
    }
    return sketch;
  }

  /** Returns each group's estimate by its name, which has a char for each of its bytes. */
  public static Map<String, Long> counts(DistinctCounts sketch) {
    Map<String, Long> counts = new HashMap<>();
    sketch.forEach(
        group -> {
          if (counts.put(new String(group.key(), ISO_8859_1), group.count()) != null) {
            throw new AssertionError("the group " + group + " came twice");
          }
        });
    return counts;
  }

  /** Returns a few of the groups to which another sketch would add something. */
  public static List<String> lacking(KeyedHyperLogLog sketch, KeyedHyperLogLog other) {
    return differences(sketch, DistinctCounts.unionOf(List.of(sketch, other)));
  }

  public static void assertHolds(KeyedHyperLogLog sketch, KeyedHyperLogLog part) {
    assertThat(lacking(sketch, part)).as("groups of %s that %s lacks", part, sketch).isEmpty();
  }

  public static void assertAlike(DistinctCounts sketch, DistinctCounts expected) {
    assertThat(differences(sketch, expected)).as("groups that differ in %s", sketch).isEmpty();
  }

  /** Asks by name as well, since a walk can find a group that a search misses. */
  private static List<String> differences(DistinctCounts sketch, DistinctCounts expected) {
    Map<String, Long> walked = counts(sketch);
    List<String> differences = new ArrayList<>();
    counts(expected)
        .forEach(
            (name, count) -> {
              Long listed = walked.remove(name);
              long found = sketch.estimate(new Key().add(name.getBytes(ISO_8859_1)));
              if (!count.equals(listed) || count != found) {
                differences.add(
                    "%s: %d, listed as %d, not %d".formatted(name, found, listed, count));
              }
            });
    differences.addAll(walked.keySet());
    return differences.stream().limit(10).toList();
  }
}
