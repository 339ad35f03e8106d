package io.sketchbook.stress;

import io.sketchbook.FilterSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;

/** Hands each jcstress state a new key in a shared filter. */
final class FreshKeys<F extends MembershipFilter> {
  private final Turns<F> turns;

  FreshKeys(String name, FilterSpec<F> spec) {
    turns = new Turns<>(name, spec);
  }

  FreshKey<F> next() {
    Turns.Turn<F> turn = turns.next();
    return new FreshKey<>(turn.sketch(), turn.number());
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
