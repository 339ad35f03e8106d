package io.sketchbook.bench.keys;

import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRing;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Uses every kind with every form of key, singly and in batches. The turns are short, so the JIT
 * has seen them all by the time it compiles the code that they share.
 */
final class Mixture {
  private static final int TURN = 32;
  private static final int ROUNDS = 250;
  private static final int CAPACITY = 100_000;

  private Mixture() {}

  static void run() throws IOException {
    try (SketchStore store = SketchStore.open(Workspace.newScratchDirectory())) {
      List<KeySetSketch> sets =
          List.of(
              store.bloom("bloom", CAPACITY, 0.01),
              store.bloom("strict", CAPACITY, 1e-9),
              store.scalableBloom("scalable", CAPACITY / 10, 1e-3),
              store.countingBloom("counting", CAPACITY, 0.01),
              store.expiringBloom("expiring", CAPACITY, 0.01, Duration.ofDays(1)),
              store.hyperLogLog("distinct"));
      List<FrequencySketch> frequencies =
          List.of(
              store.countMin("plain", 1e-3, 0.01),
              store.conservativeCountMin("conservative", 1e-3, 0.01),
              store.topK("top", 10));
      HashRing ring = store.hashRing("ring", List.of("a", "b", "c"));
      List<Block> blocks =
          Stream.of(Form.values()).map(form -> new Block(Input.URLS, form, TURN)).toList();
      long next = 0;
      for (int round = 0; round < ROUNDS; round++) {
        for (Block keys : blocks) {
          keys.fill(next);
          next += TURN;
          boolean batchFirst = round % 2 == 0;
          sets.forEach(sketch -> use(sketch, keys, batchFirst));
          frequencies.forEach(sketch -> use(sketch, keys));
          for (int i = 0; i < TURN; i++) {
            keys.nodeIn(ring, i);
          }
        }
      }
    }
  }

  /** Whichever call comes first finds the keys new. */
  private static void use(KeySetSketch sketch, Block keys, boolean batchFirst) {
    KeyBatch batch = keys.copyTo(sketch.newBatch(TURN), 0);
    if (batchFirst) {
      sketch.addAll(batch, new boolean[TURN]);
    }
    for (int i = 0; i < TURN; i++) {
      if (sketch instanceof MembershipFilter filter) {
        keys.isIn(filter, i);
      }
      keys.addTo(sketch, i);
    }
    if (sketch instanceof MembershipFilter filter) {
      filter.mightContainAll(batch, new boolean[TURN]);
    }
  }

  private static void use(FrequencySketch sketch, Block keys) {
    if (sketch instanceof TopK && keys.form == Form.HASH) {
      return;
    }
    for (int i = 0; i < TURN; i++) {
      keys.countIn(sketch, i);
      keys.estimateIn(sketch, i);
    }
    KeyBatch batch = keys.copyTo(sketch.newBatch(TURN), 0);
    sketch.addAll(batch);
    sketch.estimateAll(batch, new long[TURN]);
  }
}
