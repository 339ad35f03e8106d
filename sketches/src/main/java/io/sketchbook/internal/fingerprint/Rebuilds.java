package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.BUILDER_OFFSET;
import static io.sketchbook.internal.fingerprint.Census.CAREFUL;
import static io.sketchbook.internal.fingerprint.Census.QUICK;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.clock.TickClock;
import io.sketchbook.internal.kernel.MembershipKernel;
import io.sketchbook.internal.kernel.Successors;
import java.util.concurrent.locks.LockSupport;

/**
 * Decides when a set moves into a new table, and sees that through. One mechanism grows it, shrinks
 * it, drops dead keys and moves the range of its stamps.
 *
 * <p>Background threads build the successor well before it is needed, and run the {@link Copier}.
 * No add depends on them. One that needs a successor waits only for a builder that shows progress,
 * and otherwise builds its own. Without a copier, the chain merely stays longer.
 */
final class Rebuilds {
  /** A builder that has not shown progress for this long is taken for dead or paused. */
  static final long PATIENCE_MILLIS = 250;

  /** The longest that an add gives way to a builder that has fallen behind. */
  private static final long BRAKE_NANOS = MILLISECONDS.toNanos(4);

  private static final long POLL_NANOS = MILLISECONDS.toNanos(1) / 4;

  /** The builder word is the time in milliseconds, above the progress in this many bits. */
  private static final int PROGRESS_BITS = 10;

  private static final int ALL_DONE = (1 << PROGRESS_BITS) - 1;

  /** A table is rebuilt with this many stamps to spare. */
  private static final int SPARE_STAMPS = 200;

  private final MembershipKernel kernel;
  private final Successors successors;
  private final TickClock clock;
  final TableChain chain;
  final Copier copier;

  Rebuilds(MembershipKernel kernel, SlotTable first, TickClock clock) {
    this.kernel = kernel;
    this.clock = clock;
    successors = kernel.host.successors();
    chain = new TableChain(first, successors, this::extend);
    copier = new Copier(kernel.host, successors, chain, clock);
  }

  /** Measures the load, and starts whatever work that calls for. It throws no refusal. */
  void review(long now, boolean mayShrink) {
    SlotTable last = chain.last();
    double load = (double) Census.used(chain, now, QUICK) / last.slots;
    if (load >= Sizing.MAX_LOAD) {
      kernel.host.raise(StateWord.CROWDED);
    }
    if (isBeingBuilt(last)) {
      brake(last, load);
    } else if ((load >= Sizing.REBUILD_LOAD && !isAtItsLargest(last, load, now))
        || !last.canHold(now + SPARE_STAMPS)
        || (mayShrink && isSparse(last, now))) {
      buildInBackground(last, now);
    }
    if (chain.first().id != 0 || last != chain.first()) {
      copier.startUnlessRecent();
    }
  }

  /** Says whether the last table can take this many more keys. */
  boolean hasRoom(long keys, long now) {
    return Census.used(chain, now, QUICK) + keys <= Sizing.keyLimit(chain.last().slots);
  }

  /** Returns once the last table can take this many more keys, or throws why it cannot. */
  void makeRoom(long keys, long now) {
    for (SlotTable last = chain.last(); !hasRoom(keys, now); last = chain.last()) {
      if (!awaitBuilder(last)) {
        long slots = plan(last, keys, now);
        if (slots == 0) {
          throw refuse(last);
        }
        buildNow(last, slots, now);
      }
    }
  }

  /** Returns the keys that the largest table allowed would take. */
  long keyLimit() {
    return Sizing.keyLimit(limits().maxSlots());
  }

  private void extend(SlotTable table, boolean isFull) {
    if (!awaitBuilder(table)) {
      long now = clock.now(chain);
      long slots =
          Sizing.slotsFor(
              limits(), Census.live(chain, now, CAREFUL), Census.used(chain, now, CAREFUL));
      if (isFull && plan(table, 0, now) <= table.slots) {
        // Only more segments can part keys that have filled one by chance.
        slots = Sizing.slotsFor(limits(), 2.0 * table.slots);
        if (slots <= table.slots && plan(table, 0, now) == 0) {
          throw refuse(table);
        }
      }
      buildNow(table, slots, now);
    }
  }

  /** Returns the slots of a successor with room for more keys, or 0 if it would gain too little. */
  private long plan(SlotTable last, long moreKeys, long now) {
    long used = Census.used(chain, now, CAREFUL);
    long live = Census.live(chain, now, CAREFUL);
    long slots = Sizing.slotsFor(limits(), live + moreKeys, used);
    boolean gains = slots > last.slots || live < 0.9 * used || slots < last.slots / 2;
    return gains && live + moreKeys <= Sizing.keyLimit(slots) ? slots : 0;
  }

  private boolean isAtItsLargest(SlotTable last, double load, long now) {
    return last.slots >= limits().maxSlots()
        && Census.live(chain, now, QUICK) >= 0.9 * load * last.slots;
  }

  private boolean isSparse(SlotTable last, long now) {
    return last.slots > 2 * Sizing.leastSlots(last.layout)
        && Census.live(chain, now, QUICK) < Sizing.MIN_LOAD * last.slots;
  }

  private void buildInBackground(SlotTable last, long now) {
    long word = last.words.getVolatile(BUILDER_OFFSET);
    if (!isRecent(word) && claim(last, word)) {
      successors.inBackground(
          () -> {
            long slots = plan(last, 0, now);
            slots = slots == 0 && !last.canHold(now + SPARE_STAMPS) ? last.slots : slots;
            if (slots > 0 && !last.hasSuccessor()) {
              build(last, slots, now);
              copier.run();
            } else {
              giveUp(last);
            }
          });
    }
  }

  private void buildNow(SlotTable last, long slots, long now) {
    if (!last.hasSuccessor()) {
      build(last, slots, now);
    }
    copier.start();
  }

  private void build(SlotTable last, long slots, long now) {
    long firstTick = Math.max(last.firstTick, now - last.layout.ticksToLive());
    try {
      successors.append(
          last.words,
          limits().withTable(slots, firstTick),
          words -> TickClock.copy(last.words, words),
          done -> last.words.setPlain(BUILDER_OFFSET, builderWord((int) (done * (ALL_DONE - 1)))));
    } finally {
      giveUp(last);
    }
  }

  private SketchFullException refuse(SlotTable last) {
    giveUp(last);
    kernel.host.requireLive();
    return kernel.atMaxSize(limits().maxBytes());
  }

  private static boolean claim(SlotTable table, long word) {
    return table.words.compareAndSet(BUILDER_OFFSET, word, builderWord(0));
  }

  /** Nobody waits for this builder any more, and for a while nobody starts another. */
  private static void giveUp(SlotTable last) {
    last.words.setPlain(BUILDER_OFFSET, builderWord(ALL_DONE));
  }

  /**
   * Waits for a builder that shows progress. Says true once the table has a successor, and false if
   * it is this caller's turn to build one.
   */
  private static boolean awaitBuilder(SlotTable table) {
    while (!table.hasSuccessor()) {
      long word = table.words.getVolatile(BUILDER_OFFSET);
      if (showsProgress(word)) {
        LockSupport.parkNanos(POLL_NANOS);
      } else if (claim(table, word)) {
        return false;
      }
    }
    return true;
  }

  /** Spreads the wait for a slow builder over many adds, so that none has all of it. */
  private static void brake(SlotTable last, double load) {
    double needed = (load - Sizing.REBUILD_LOAD) / (Sizing.MAX_LOAD - Sizing.REBUILD_LOAD);
    long end = System.nanoTime() + BRAKE_NANOS;
    while (progress(last.words.getVolatile(BUILDER_OFFSET)) < (1.25 * needed - 0.1) * ALL_DONE
        && isBeingBuilt(last)
        && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private FingerprintLayout limits() {
    return (FingerprintLayout) kernel.presentLayout();
  }

  static boolean isBeingBuilt(SlotTable table) {
    return showsProgress(table.words.getVolatile(BUILDER_OFFSET));
  }

  private static boolean showsProgress(long word) {
    return isRecent(word) && progress(word) != ALL_DONE;
  }

  private static boolean isRecent(long word) {
    return Math.abs(System.currentTimeMillis() - (word >>> PROGRESS_BITS)) < PATIENCE_MILLIS;
  }

  private static int progress(long word) {
    return (int) word & ALL_DONE;
  }

  private static long builderWord(int progress) {
    return System.currentTimeMillis() << PROGRESS_BITS | progress;
  }
}
