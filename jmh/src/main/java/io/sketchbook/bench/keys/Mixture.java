package io.sketchbook.bench.keys;

import io.sketchbook.CountMin;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRing;
import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.ReadableFilter;
import io.sketchbook.RemovableFilter;
import io.sketchbook.SketchStore;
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
  private static final Duration WINDOW = Duration.ofDays(1);

  private Mixture() {}

  static void run() throws IOException {
    try (SketchStore store = SketchStore.open(Workspace.newScratchDirectory())) {
      List<KeySetSketch> sets =
          List.of(
              store.bloom("bloom", CAPACITY, 0.01),
              store.bloom("strict", CAPACITY, 1e-9),
              store.scalableBloom("scalable", CAPACITY / 10, 1e-3),
              store.countingBloom("counting", CAPACITY, 0.01),
              store.expiringBloom("expiring", CAPACITY, 0.01, WINDOW),
              store.fingerprintSet("set"),
              store.fingerprintSet("expiring-set", WINDOW),
              store.hyperLogLog("distinct"),
              store.slidingHyperLogLog("sliding-distinct", WINDOW));
      List<FrequencySketch> frequencies =
          List.of(
              store.countMin("plain", 1e-3, 0.01),
              store.conservativeCountMin("conservative", 1e-3, 0.01),
              store.topK("top", 10),
              store.slidingCountMin("sliding-counts", 1e-3, 0.01, WINDOW),
              store.slidingTopK("sliding-top", 10, WINDOW));
      KeyedHyperLogLog groups = store.keyedHyperLogLog("groups");
      ImmutableFilter immutable = immutableFilter();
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
          use(groups, keys);
          query(immutable, keys, keys.copyTo(new KeyBatch(TURN), 0));
          for (int i = 0; i < TURN; i++) {
            keys.nodeIn(ring, i);
          }
        }
      }
    }
  }

  /** It holds every other URL of the mixture, so that its queries get both answers. */
  private static ImmutableFilter immutableFilter() {
    ImmutableFilter.Builder builder = ImmutableFilter.builder(0.01);
    for (int index = 0; index < CAPACITY; index += 2) {
      builder.add(Keys.url(index));
    }
    return ImmutableFilter.wrap(builder.build());
  }

  /** Whichever call comes first finds the keys new. */
  private static void use(KeySetSketch sketch, Block keys, boolean batchFirst) {
    KeyBatch batch = keys.copyTo(sketch.newBatch(TURN), 0);
    if (batchFirst) {
      sketch.addAll(batch, new boolean[TURN]);
    }
    if (sketch instanceof ReadableFilter filter) {
      query(filter, keys, batch);
    }
    for (int i = 0; i < TURN; i++) {
      keys.addTo(sketch, i);
    }
    if (sketch instanceof RemovableFilter filter) {
      filter.removeHash(batch.hash(0));
    }
  }

  private static void query(ReadableFilter filter, Block keys, KeyBatch batch) {
    for (int i = 0; i < TURN; i++) {
      keys.isIn(filter, i);
    }
    filter.mightContainAll(batch, new boolean[TURN]);
  }

  private static void use(FrequencySketch sketch, Block keys) {
    if (keys.form == Form.HASH && !(sketch instanceof CountMin)) {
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

  /** Groups that are named by text get many keys, and those named by numbers a few. */
  private static void use(KeyedHyperLogLog sketch, Block keys) {
    KeyBatch batch = keys.copyTo(new KeyBatch(TURN), 0);
    KeyBatch names = sketch.newBatch(TURN);
    for (int i = 0; i < TURN; i++) {
      String name = "group-" + i;
      long hash = batch.hash(i);
      if (keys.form == Form.STRING) {
        sketch.add(name, keys.texts[i]);
      } else {
        sketch.add(hash % CAPACITY, hash);
      }
      names.add(name);
    }
    sketch.addAll(names, batch);
    sketch.estimate(batch.hash(0) % CAPACITY);
  }
}
