package io.sketchbook.offheap;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A hazard pointer (Michael, 2004): a slot in which one thread names the mapping that it is using.
 *
 * <p>A thread writes its slot, and then checks that the mapping is not retired. Whoever unmaps
 * retires it, and then reads all slots. One of the two sees the other if neither's write is delayed
 * past its read. A fence would double the time of a query, so the thread has none, and the unmapper
 * takes the JVM through a safepoint, which is a fence in every thread.
 */
final class ThreadPin extends WeakReference<Thread> implements Pin {
  /** Whether this JVM has what {@link #flushSlots} needs, which a trimmed runtime may not. */
  static final boolean AVAILABLE = ModuleLayer.boot().findModule("java.management").isPresent();

  private static final int SLOT_COUNT = 4096;
  private static final AtomicReferenceArray<@Nullable ThreadPin> SLOTS =
      new AtomicReferenceArray<>(SLOT_COUNT);

  private static final long NONE = 0;

  /** The word in use has a cache line on either side, so that no other thread's data is near. */
  private static final int MIDDLE = 8;

  private static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

  private final long[] padded = new long[2 * MIDDLE];

  private ThreadPin(Thread owner) {
    super(owner);
  }

  /**
   * Names a mapping in this thread's slot. Returns null if the slot is in use, by an outer call or
   * by another thread.
   */
  static @Nullable ThreadPin tryPin(long mappingId) {
    Thread thread = Thread.currentThread();
    int index = (int) thread.getId() & (SLOT_COUNT - 1);
    ThreadPin pin = SLOTS.getPlain(index);
    if (pin == null || !pin.refersTo(thread)) {
      pin = claim(index, thread);
    }
    if (pin == null || pin.padded[MIDDLE] != NONE) {
      return null;
    }
    WORD.setOpaque(pin.padded, MIDDLE, mappingId);
    return pin;
  }

  @Override
  public void close() {
    WORD.setRelease(padded, MIDDLE, NONE);
  }

  /** Returns the ids that slots name. Only after {@link #flushSlots} is none missing. */
  static Set<Long> pinnedIds() {
    Set<Long> ids = new HashSet<>();
    owned().forEach(pin -> ids.add((long) WORD.getVolatile(pin.padded, MIDDLE)));
    return ids;
  }

  /** Makes visible all that threads have written to their slots so far. */
  static void flushSlots() {
    Thread thread = Thread.currentThread();
    if (owned().stream().anyMatch(pin -> !pin.refersTo(thread))) {
      // One frame of one thread is the least work for which a public call stops all threads.
      ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId(), 1);
    }
  }

  private static List<ThreadPin> owned() {
    List<ThreadPin> pins = new ArrayList<>();
    for (int index = 0; index < SLOT_COUNT; index++) {
      ThreadPin pin = SLOTS.get(index);
      if (pin != null && pin.hasLivingOwner()) {
        pins.add(pin);
      }
    }
    return pins;
  }

  private static @Nullable ThreadPin claim(int index, Thread thread) {
    ThreadPin previous = SLOTS.get(index);
    if (previous != null && previous.hasLivingOwner()) {
      return null;
    }
    ThreadPin pin = new ThreadPin(thread);
    return SLOTS.compareAndSet(index, previous, pin) ? pin : null;
  }

  private boolean hasLivingOwner() {
    Thread owner = get();
    return owner != null && owner.isAlive();
  }
}
