package io.sketchbook.internal.file;

import static io.sketchbook.format.internal.Header.WRITER_MARK_OFFSET;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.clock.Boot;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/**
 * The word in a header that says "open for writing, in this boot". It is on the disk before an add
 * returns, and is cleared after the last sync. So a mark from another boot means that the page
 * cache may have died with adds in it.
 *
 * <p>Containers can see different ids for one boot. A writer therefore vouches for each id that it
 * knows to be of this boot, by a lock that ends with it, and a mark that is vouched for is no
 * alarm.
 */
public final class WriterMark {
  public static final long NONE = CheckedWord.ZERO;

  private static final long SYNCED = 1;
  private static final long THIS_BOOT = (KeyHash.of(bootId()) | 0b11) & CheckedWord.VALUE_MASK;

  private WriterMark() {}

  public static long of(SketchFile file) {
    return file.checkedWord(WRITER_MARK_OFFSET);
  }

  public static boolean mayHaveLostAdds(SketchFile file) {
    // The mark first: whoever overwrites a stale one has raised the flag before.
    return isStale(file, of(file)) || StateWord.has(file.state(), StateWord.LOST_ADDS);
  }

  /** Returns the mark for a file that will be synced before anyone can see it. */
  static long ofThisBoot() {
    return CheckedWord.of(THIS_BOOT);
  }

  /** Says whether a mark is known to be on the disk. */
  static boolean isSynced(long mark) {
    return (mark & SYNCED) != 0;
  }

  /** Gives the file a mark of this boot, unless it has one, and returns it. It may be unsynced. */
  static long set(SketchFile file) throws IOException {
    while (true) {
      long mark = accept(file);
      if (mark != NONE) {
        return mark;
      }
      swap(file, NONE, withoutSynced(THIS_BOOT));
    }
  }

  /**
   * Returns the mark, or none if it was stale, and vouches for the boot that it has or will have.
   */
  static long accept(SketchFile file) throws IOException {
    long mark = dropIfStale(file);
    file.directory.vouchFor(mark == NONE ? THIS_BOOT : bootOf(mark));
    return mark;
  }

  /** Puts a mark on the disk, and says so in it. Needs the shared lock of the file's writers. */
  static void sync(SketchFile file, long mark) throws IOException {
    if (!isSynced(mark)) {
      file.writeBack.sync();
      swap(file, mark, CheckedWord.of(mark | SYNCED));
    }
  }

  /**
   * Syncs the file and clears its mark. Needs the exclusive lock of its writers. Should there be
   * one who has no lock, the notice makes it mark the file again before its next add returns.
   *
   * <p>A heap's writer asks sooner, by {@link SketchFile#requireWriterMark}. So a heap's mark first
   * stops saying that it is synced: whoever still saw it say so wrote before the sync here began.
   */
  public static void clear(SketchFile file) throws IOException {
    long mark = dropIfStale(file);
    if (mark != NONE) {
      long last = file.layout.hasHeap() ? withoutSynced(mark) : mark;
      swap(file, mark, last);
      file.writeBack.sync();
      swap(file, last, NONE);
    }
    file.updateState(StateWord::withNotice);
    file.writeBack.sync();
  }

  /** Syncs the file and clears its mark if it has no writer, and says whether it did. */
  public static boolean clearUnlessInUse(SketchFile file) throws IOException {
    return file.isStillFound()
        && file.directory
            .locks()
            .ifFree(
                StoreDirectory.writersLock(file.identity),
                () -> {
                  clear(file);
                  return true;
                });
  }

  /** Turns a mark of another boot into the flag of lost adds, and returns the mark that is left. */
  public static long dropIfStale(SketchFile file) {
    while (true) {
      long mark = of(file);
      if (isStale(file, mark)) {
        file.updateState(state -> StateWord.afterPowerLoss(state, file.layout));
        swap(file, mark, NONE);
        file.updateState(StateWord::withNotice);
      } else if (of(file) == mark) {
        return mark;
      }
    }
  }

  private static boolean isStale(SketchFile file, long mark) {
    return mark != NONE
        && bootOf(mark) != THIS_BOOT
        && !file.directory.isVouchedFor(bootOf(mark))
        && of(file) == mark; // Else its writer has just left, and that is why nobody vouches.
  }

  private static long withoutSynced(long mark) {
    return CheckedWord.of(bootOf(mark) & ~SYNCED);
  }

  private static long bootOf(long mark) {
    return (mark | SYNCED) & CheckedWord.VALUE_MASK;
  }

  private static void swap(SketchFile file, long expected, long mark) {
    file.words.compareAndSet(WRITER_MARK_OFFSET, expected, mark);
  }

  /** Where the kernel's id is hidden, the minute in which the machine came up stands in. */
  private static byte[] bootId() {
    long minute = TimeUnit.MILLISECONDS.toMinutes(Boot.nanoTimeOriginMillis());
    return Boot.id().orElse(Long.toString(minute)).getBytes(UTF_8);
  }
}
