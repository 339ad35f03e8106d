package io.sketchbook.support;

import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.Step;
import java.io.IOException;

/**
 * The steps inside the library at which tests halt a process: each the nth entry into a method,
 * counted from the start or from an earlier point.
 */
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
  BEFORE_A_SNAPSHOTS_CHECKSUM("internal.store.SnapshotCodec", "trailer", 1),
  BUILDING_A_SUCCESSOR("offheap.WordFile", "writeZeros", 3),
  PUBLISHED_BUT_NOT_NAMED(BEFORE_THE_RENAME, "internal.file.StoreDirectory", "sync", 1),
  NAMED_BUT_NOT_COPIED("internal.fingerprint.TableChain", "copyKeys", 1),
  HALF_COPIED("internal.fingerprint.TableChain", "copyKeys", 65),
  COPIED_BUT_NOT_PROMOTED("internal.file.SuccessorFiles", "promote", 1),
  PROMOTING_UNDER_THE_LOCK_ON_NAMES(COPIED_BUT_NOT_PROMOTED, "offheap.Drafts", "publish", 1),
  JUST_PROMOTED(PROMOTING_UNDER_THE_LOCK_ON_NAMES, "internal.file.StoreDirectory", "sync", 1),
  AN_EIGHTH_COPIED("internal.fingerprint.TableChain", "copyKeys", 17),
  BEFORE_THE_300TH_CAS("offheap.Words", "compareAndSet", 300),
  BEFORE_AN_UPDATE_IS_CONFIRMED("internal.file.SketchFile", "confirmUpdate", 1),
  BEFORE_THE_300TH_UPDATE_IS_CONFIRMED("internal.file.SketchFile", "confirmUpdate", 300);

  final String className;
  final String method;
  private final int nth;
  private final KillPoint earlier;

  KillPoint(String className, String method, int nth) {
    this(null, className, method, nth);
  }

  KillPoint(KillPoint earlier, String className, String method, int nth) {
    this.earlier = earlier;
    this.className = "io.sketchbook." + className;
    this.method = method;
    this.nth = nth;
  }

  void lead(Debugger debugger) throws IOException, InterruptedException {
    if (earlier != null) {
      earlier.lead(debugger);
    }
    debugger.runTo(step(), nth);
  }

  /** Matches the end of the class's name, and so takes in the subclasses of {@code Words}. */
  public Step step() {
    return Step.entryTo("*" + (className.endsWith(".Words") ? "Words" : className), method);
  }
}
