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
  REPLACEMENT;

  /** The classes of lock in docs/format.md, in the order of their numbers. */
  enum Lock {
    NAMES,
    DRAFT,
    WRITERS,
    UPKEEP,
    BOOT,
    WRITERS_WITHOUT_LOCKS;

    static Lock of(long number) {
      return List.of(values()).get((int) (number >>> 56));
    }
  }

  /**
   * Returns where a stopped worker really is, who said that it was making this call. A call to
   * create may only open, and any add may grow or rotate, so the locks that it holds decide.
   */
  Phase confirmedBy(Set<Lock> held, Kind kind) {
    if (held.contains(Lock.UPKEEP)) {
      return kind == Kind.EXPIRING ? ROTATION : GROWTH;
    }
    return switch (this) {
      case CREATION, RING_CHANGE -> held.contains(Lock.DRAFT) ? this : OTHER;
      case REPLACEMENT -> held.contains(Lock.NAMES) ? this : OTHER;
      case MERGE -> held.contains(Lock.DRAFT) ? MERGE_INTO_COPY : this;
      default -> this;
    };
  }
}
