package io.sketchbook.stress;

import io.sketchbook.SketchStore;
import java.nio.file.Path;
import java.time.Instant;

/** One process's part in one round. */
record Seat(int number, Ledger ledger, SketchStore store) implements AutoCloseable {
  static final String STORE = "store";

  static Seat take(int number, Ledger ledger, Path directory) {
    SketchStore.Builder store =
        SketchStore.builder(directory.resolve(STORE))
            .clock(() -> Instant.ofEpochMilli(ledger.steps.get(0)));
    return new Seat(number, ledger, (number == Crew.READER ? store.readOnly() : store).open());
  }

  void enter(Phase phase) {
    ledger.enter(number, phase);
  }

  /** Counts the keys of calls that have returned. */
  void leave(Ledger.Column counter, int keys) {
    enter(Phase.OTHER);
    counter.getAndAdd(number, keys);
  }

  @Override
  public void close() {
    enter(Phase.OTHER);
    store.close();
  }
}
