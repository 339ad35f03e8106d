package io.sketchbook.stress;

import io.sketchbook.FrequencySketch;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Four keys of nearly one count compete for each slot, so their bytes are forever rewritten. */
final class TopKWorkload extends FrequencyWorkload<TopK> {
  private static final int K = 16;
  static final TopKSpec SPEC = TopKSpec.of(K).withMaxKeyLength(48);
  private static final List<String> KNOWN = List.of(KEYS);

  TopKWorkload(Seat seat) {
    super(seat, SPEC);
  }

  @Override
  void read() {
    super.read();
    long[] least = IntStream.range(0, BLOCKS).mapToLong(ledger.acknowledged::get).toArray();
    seat.enter(Phase.QUERY);
    List<TopK.Entry> top = sketch.top();
    seat.leave(ledger.queries, 1);
    requireWhole(top);
    for (TopK.Entry entry : top) {
      requireAtLeast(least[KNOWN.indexOf(entry.text()) / BLOCK], entry.count(), entry.text());
    }
  }

  @Override
  void audit() {
    super.audit();
    read();
    requireRoomForHeavyKeys(sketch, sketch::top);
  }

  static void requireWhole(List<TopK.Entry> top) {
    Set<String> seen = new HashSet<>();
    for (TopK.Entry entry : top) {
      if (!KNOWN.contains(entry.text()) || !seen.add(entry.text())) {
        throw new BrokenPromise("torn key", entry + " is unknown or repeated in " + top);
      }
    }
  }

  /** Adds keys heavier than all others, which no slot left half written may keep out. */
  static void requireRoomForHeavyKeys(FrequencySketch sketch, Supplier<List<TopK.Entry>> top) {
    List<String> heavy = IntStream.range(0, K).mapToObj(i -> "heavy " + i).toList();
    long weight = sketch.total() + 1;
    heavy.forEach(key -> sketch.add(key, weight));
    if (!top.get().stream().map(TopK.Entry::text).toList().containsAll(heavy)) {
      throw new BrokenPromise("lost candidate", "the top keys are " + top.get());
    }
  }
}
