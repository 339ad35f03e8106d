package io.sketchbook.support;

import io.sketchbook.testkit.Step;

/** The steps inside the library at which tests halt a process: each the nth entry into a method. */
public enum KillPoint {
  BEFORE_A_BATCH_SETS_BITS("internal.filter.BloomTable", "winAll", 1),
  HOLDING_A_CLAIM("internal.filter.BitTable", "setAt", 1),
  BETWEEN_THE_WORDS_OF_A_REMOVE("internal.filter.CounterTable", "step", 2),
  BEFORE_A_QUERY_READS_ITS_SECOND_TABLE("internal.filter.Table", "orContainsAll", 2),
  IN_MID_WIPE("offheap.Words", "setPlain", 50),
  GROWN_BUT_NOT_DESCRIBED("internal.file.FileExtents", "describe", 1),
  GROWN_BUT_NOT_COUNTED("format.internal.StateWord", "grown", 1),
  AFTER_THE_STAGED_FILES_ANNOUNCEMENT("format.internal.StateWord", "announce", 2),
  BEFORE_THE_RENAME("offheap.Drafts", "publish", 1),
  AFTER_THE_RENAME("format.internal.StateWord", "announce", 3),
  BEFORE_A_SNAPSHOTS_CHECKSUM("internal.store.SnapshotCodec", "trailer", 1);

  final String className;
  final String method;
  final int nth;

  KillPoint(String className, String method, int nth) {
    this.className = "io.sketchbook." + className;
    this.method = method;
    this.nth = nth;
  }

  /** Matches the end of the class's name, and so takes in the subclasses of {@code Words}. */
  Step step() {
    return Step.entryTo("*" + (className.endsWith(".Words") ? "Words" : className), method);
  }
}
