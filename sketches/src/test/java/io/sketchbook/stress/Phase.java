package io.sketchbook.stress;

import java.util.List;
import java.util.Set;

/** Where a kill or a pause can find a worker. */
enum Phase {
  /** Anywhere else: idle, opening, closing, or waiting for a lock. */
  OTHER,
  UPDATE,
  QUERY,
  CREATION,
  GROWTH,
  ROTATION,
  MERGE,
  MERGE_INTO_COPY,
  RING_CHANGE,
  REPLACEMENT,
  TABLE_BUILD,
  TABLE_COPY,
  PROMOTION;

  /** The classes of lock in docs/format.md, in the order of their numbers. */
  enum Lock {
    NAMES,
    DRAFT,
    WRITERS,
    UPKEEP,
    BOOT,
    WRITERS_WITHOUT_LOCKS,
    SUCCESSOR;

    static Lock of(long number) {
      return List.of(values()).get((int) (number >>> 56));
    }
  }

  /**
   * Returns where a stopped worker really is, who said that it was making this call. A call to
   * create may only open, and any add may grow or rotate, so the locks that it holds decide.
   */
  Phase confirmedBy(Set<Lock> held, Kind kind) {
    if (held.contains(Lock.UPKEEP) && kind.isFingerprintSet()) {
      return held.contains(Lock.NAMES) ? PROMOTION : TABLE_COPY;
    } else if (held.contains(Lock.SUCCESSOR)) {
      return TABLE_BUILD;
    } else if (held.contains(Lock.UPKEEP)) {
      return kind == Kind.EXPIRING ? ROTATION : GROWTH;
    }
    return switch (this) {
      case CREATION, RING_CHANGE -> held.contains(Lock.DRAFT) ? this : OTHER;
      case REPLACEMENT -> held.contains(Lock.NAMES) ? this : OTHER;
      case MERGE -> held.contains(Lock.DRAFT) ? MERGE_INTO_COPY : this;
      default -> this;
    };
  }

  /** Says whether all others must be able to go on while a worker is paused here. */
  boolean holdsUpNobody(Set<Lock> held) {
    return switch (this) {
      case OTHER -> false;
      case ROTATION -> true;
      // Another thread of the worker may be clearing the writer's mark.
      case TABLE_BUILD, TABLE_COPY, PROMOTION -> !held.contains(Lock.WRITERS);
      default -> held.isEmpty();
    };
  }
}
