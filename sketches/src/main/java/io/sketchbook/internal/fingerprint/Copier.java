package io.sketchbook.internal.fingerprint;

import static io.sketchbook.internal.fingerprint.Census.QUICK;

import io.sketchbook.internal.clock.TickClock;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Successors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The second half of a rebuild: copies a set's tables into their successors, and promotes the last.
 *
 * <p>A promotion syncs a table, after which each of its pages faults at the next write. Under heavy
 * traffic that costs more than the adds themselves. So a table that is about to be outgrown is not
 * promoted, and a later one takes the place of all before it.
 */
final class Copier {
  /** Adders that outrun the copier must not keep it from ever promoting a table. */
  private static final int MAX_COPIES = 3;

  /**
   * A table that fills by this share while the copier lingers once is outgrown in half a minute.
   */
  private static final double BUSY_SHARE = 1.0 / 2000;

  /** Copied tables may take twice the space of the one in use, and this much more. */
  private static final long SPARE_BYTES = 64 << 20;

  private final Host host;
  private final Successors successors;
  private final TableChain chain;
  private final TickClock clock;
  private final SlotTable named;
  private final AtomicBoolean isCopying = new AtomicBoolean();
  private final AtomicBoolean isPromoting = new AtomicBoolean();
  private volatile boolean wantsPromotion;
  private volatile long lastStartMillis;

  Copier(Host host, Successors successors, TableChain chain, TickClock clock) {
    this.host = host;
    this.successors = successors;
    this.chain = chain;
    this.clock = clock;
    named = chain.first();
  }

  void start() {
    if (!isCopying.get()) {
      lastStartMillis = System.currentTimeMillis();
      successors.inBackground(this::run);
    }
  }

  /** Takes up a rebuild that another process may have left, but starts few threads to find out. */
  void startUnlessRecent() {
    if (Math.abs(System.currentTimeMillis() - lastStartMillis) > Rebuilds.PATIENCE_MILLIS) {
      start();
    }
  }

  /** Does the work on this thread, unless another thread or process is at it. */
  void run() {
    copy();
    wantsPromotion = true;
    // A thread that leaves the promotion to this one may have held the lock that this one needed.
    while (wantsPromotion && alone(isPromoting, this::promoteOnceQuiet)) {}
  }

  private void promoteOnceQuiet() {
    lingerWhileBusy();
    wantsPromotion = false;
    host.tryUpkeep("rebuild", this::promote);
  }

  private void copy() {
    if (chain.first().hasSuccessor()) {
      alone(isCopying, () -> host.tryUpkeep("rebuild", this::copyTables));
    }
  }

  private boolean copyTables() {
    host.requireLive();
    for (int copies = 0; copies < MAX_COPIES && chain.first().hasSuccessor(); copies++) {
      chain.copyFirst(clock.now(chain));
    }
    return true;
  }

  private boolean promote() {
    copyTables();
    if (chain.first() != named) {
      successors.promote(chain.first().id);
    }
    return true;
  }

  private void lingerWhileBusy() {
    while (true) {
      SlotTable last = chain.last();
      long chainBytes = chainBytes();
      long used = usedSlots();
      if (chainBytes > 3 * last.layout.byteSize() + SPARE_BYTES
          || !successors.linger(chainBytes)
          || !(last.hasSuccessor()
              || Rebuilds.isBeingBuilt(last)
              || usedSlots() - used > BUSY_SHARE * last.slots)) {
        return;
      }
      copy();
    }
  }

  private long usedSlots() {
    return Census.used(chain, clock.now(chain), QUICK);
  }

  private long chainBytes() {
    return chain.tablesFrom(named).stream().mapToLong(table -> table.layout.byteSize()).sum();
  }

  /** Does some work and says true, unless another thread is at it. */
  private static boolean alone(AtomicBoolean isBusy, Runnable work) {
    if (!isBusy.compareAndSet(false, true)) {
      return false;
    }
    try {
      work.run();
      return true;
    } finally {
      isBusy.set(false);
    }
  }
}
