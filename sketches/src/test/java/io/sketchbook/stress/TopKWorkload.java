package io.sketchbook.stress;

import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Four keys of nearly one count compete for each slot, so their bytes are forever rewritten. */
final class TopKWorkload extends FrequencyWorkload<TopK> {
  private static final int K = 16;
  private static final TopKSpec SPEC = TopKSpec.of(K).withMaxKeyLength(48);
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
    Set<String> seen = new HashSet<>();
    for (TopK.Entry entry : top) {
      int index = KNOWN.indexOf(entry.text());
      if (index < 0 || !seen.add(entry.text())) {
        throw new BrokenPromise("torn key", entry + " is unknown or repeated in " + top);
      }
      requireAtLeast(least[index / BLOCK], entry.count(), entry.text());
    }
  }

  /** Ends with keys heavier than all others, which no slot left half written may keep out. */
  @Override
  void audit() {
    super.audit();
    read();
    List<String> heavy = IntStream.range(0, K).mapToObj(i -> "heavy " + i).toList();
    long weight = sketch.total() + 1;
    heavy.forEach(key -> sketch.add(key, weight));
    if (!sketch.top().stream().map(TopK.Entry::text).toList().containsAll(heavy)) {
      throw new BrokenPromise("lost candidate", "the top keys are " + sketch.top());
    }
  }
}
