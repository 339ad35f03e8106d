package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.COPIED_OFFSET;
import static io.sketchbook.internal.fingerprint.SlotTable.DEAD;
import static io.sketchbook.internal.fingerprint.SlotTable.FROZEN;
import static io.sketchbook.internal.fingerprint.SlotTable.NO_SLOT;

import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.internal.clock.TickClock;
import io.sketchbook.internal.kernel.Successors;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/**
 * The tables of a set, oldest first, and the protocol by which keys move from one to the next while
 * they are in use (after Click's lock-free hash table, 2007). There is usually one table.
 *
 * <ol>
 *   <li>A key's state is that of the last table in which it has a slot, dead or alive.
 *   <li>Before an update passes from a table to its successor, it freezes the slot at which its
 *       probe ended: the key's own, or the empty one. So only one slot for a key can change at any
 *       time, and the CAS on that slot orders all updates and picks the one winner.
 *   <li>A copy freezes each slot, and gives a live key a slot further on only if it has none there.
 *       It thus changes no key's state. Anyone may copy a table again, and a copier that is paused
 *       or dead holds up nobody.
 * </ol>
 *
 * A caller that sleeps through any number of rebuilds walks the chain from where it was, or, if the
 * next table is gone, has changed nothing and is sent to the present one by its host.
 */
final class TableChain implements TickClock.Home {
  /** What an update does to a key's tick. */
  enum Change {
    /** Sets it if the key is not live. */
    ADD,
    /** Sets it if it is earlier. */
    RENEW,
    /** Clears it if the key is live. */
    REMOVE
  }

  interface Extender {
    /**
     * Gives a table a successor, or throws why it cannot have one.
     *
     * @param isFull whether one of its segments has no room, whatever the load of the others
     */
    void extend(SlotTable table, boolean isFull);
  }

  private static final AtomicReferenceFieldUpdater<TableChain, SlotTable> FIRST =
      AtomicReferenceFieldUpdater.newUpdater(TableChain.class, SlotTable.class, "first");

  private final Successors successors;
  private final Extender extender;
  private final long ticksToLive;

  /** The first table that this process does not know to be copied. */
  private volatile SlotTable first;

  TableChain(SlotTable first, Successors successors, Extender extender) {
    this.first = first;
    this.successors = successors;
    this.extender = extender;
    ticksToLive = first.layout.ticksToLive();
  }

  SlotTable first() {
    return first;
  }

  SlotTable last() {
    SlotTable table = first;
    while (table.hasSuccessor()) {
      table = next(table);
    }
    return table;
  }

  @Override
  public TickClock.Page clockPage() {
    SlotTable last = last();
    return new TickClock.Page(last.words, last.firstTick);
  }

  List<SlotTable> tables() {
    return tablesFrom(first);
  }

  List<SlotTable> tablesFrom(SlotTable start) {
    List<SlotTable> tables = new ArrayList<>(List.of(start));
    for (SlotTable table = start; table.hasSuccessor(); ) {
      table = next(table);
      tables.add(table);
    }
    return tables;
  }

  /** Returns the successor of a table that has one. */
  SlotTable next(SlotTable table) {
    SlotTable next = table.next;
    next = next != null ? next : open(table);
    if (table == first && isCopied(table)) {
      passOver(table, next);
    }
    return next;
  }

  boolean isLive(long tick, long now) {
    return tick >= oldestLiveTick(now);
  }

  long oldestLiveTick(long now) {
    return now - ticksToLive;
  }

  /** Returns the tick of a key, as the tables from this one on have it. */
  long tickOf(SlotTable from, long fingerprint) {
    long tick = DEAD;
    for (SlotTable table = from; ; table = next(table)) {
      long offset = table.find(fingerprint);
      long slot = offset == NO_SLOT ? 0 : table.words.getVolatile(offset);
      tick = SlotTable.holds(slot, fingerprint) ? table.tickOf(slot) : tick;
      if (!table.hasSuccessor()) {
        return tick;
      }
    }
  }

  /**
   * Changes a key, and says whether this call took it from absent to live, or from live to removed.
   *
   * @param tick the tick to set, which is {@code now} except in a merge
   */
  boolean update(long fingerprint, Change change, long tick, long now) {
    long inherited = DEAD;
    SlotTable table = first;
    while (true) {
      long offset = table.find(fingerprint);
      long slot = offset == NO_SLOT ? FROZEN : table.words.getVolatile(offset);
      boolean isOwn = SlotTable.holds(slot, fingerprint);
      if (!isOwn && !SlotTable.isEmpty(slot)) {
        continue; // Another key has just taken it.
      }
      long present = isOwn ? table.tickOf(slot) : inherited;
      if (!table.hasSuccessor()) {
        boolean live = isLive(present, now);
        boolean stays =
            change == Change.REMOVE ? !live : live && (change == Change.ADD || present >= tick);
        // A live key that has passed a frozen slot gets one here, or a census would miss it.
        if (stays && (isOwn || !live)) {
          return false;
        }
        // A caller that was paused may come with a tick from before this table was planned.
        long wanted =
            change == Change.REMOVE ? DEAD : Math.max(stays ? present : tick, table.firstTick);
        if (SlotTable.isFrozen(slot) || !table.canHold(wanted)) {
          extender.extend(table, offset == NO_SLOT);
        } else if (table.words.compareAndSet(
            offset, slot, SlotTable.slotOf(fingerprint, wanted, table.firstTick))) {
          return change == Change.REMOVE || !live;
        }
      } else if (SlotTable.isFrozen(slot)
          || table.words.compareAndSet(offset, slot, slot | FROZEN)) {
        inherited = present;
        table = next(table);
      }
    }
  }

  /** Copies the first table into the later ones, and then has all calls leave it out. */
  void copyFirst(long now) {
    SlotTable table = first;
    if (!table.hasSuccessor()) {
      return; // Another process has just finished the copy.
    }

    SlotTable next = next(table);
    long memoryId = successors.memoryId();
    long[] liveSlots = new long[FingerprintLayout.SLOTS_PER_SEGMENT];
    for (long segment = 0; segment < table.segments() && !isCopied(table); segment++) {
      long region = table.regionBits(segment);
      int count = table.freeze(segment, table.stampOf(oldestLiveTick(now)), liveSlots);
      copyKeys(table, liveSlots, count, region, next);
    }
    table.words.compareAndSet(COPIED_OFFSET, table.words.getVolatile(COPIED_OFFSET), memoryId);
    passOver(table, next);
  }

  /** A copy counts only in the boot that made it, since the successor may not be synced. */
  private boolean isCopied(SlotTable table) {
    return successors.isMemoryId(table.words.getVolatile(COPIED_OFFSET));
  }

  private void passOver(SlotTable copied, SlotTable next) {
    FIRST.compareAndSet(this, copied, next);
  }

  private void copyKeys(SlotTable from, long[] slots, int count, long region, SlotTable next) {
    for (int i = 0; i < count; i++) {
      copyKey(next, SlotTable.fingerprintOf(slots[i], region), from.tickOf(slots[i]));
    }
  }

  private void copyKey(SlotTable from, long fingerprint, long tick) {
    SlotTable table = from;
    while (true) {
      long offset = table.find(fingerprint);
      long slot = offset == NO_SLOT ? FROZEN : table.words.getPlain(offset);
      if (SlotTable.holds(slot, fingerprint)) {
        return;
      } else if (slot == 0) {
        // No successor has an earlier first tick, so the stamp cannot overflow.
        if (table.words.compareAndSet(
            offset, 0, SlotTable.slotOf(fingerprint, tick, table.firstTick))) {
          return;
        }
      } else if (SlotTable.isEmpty(slot)) {
        if (!table.hasSuccessor()) {
          extender.extend(table, offset == NO_SLOT);
        }
        table = next(table);
      }
    }
  }

  private synchronized SlotTable open(SlotTable table) {
    SlotTable next = table.next;
    if (next == null) {
      Successors.Link link = successors.open(table.successorId());
      next = new SlotTable(link.id(), (FingerprintLayout) link.layout(), link.words());
      table.next = next;
    }
    return next;
  }
}
