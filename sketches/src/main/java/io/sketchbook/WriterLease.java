package io.sketchbook;

import static io.sketchbook.format.Header.WRITER_MARK_OFFSET;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.format.CheckedWord;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.StateWord;
import io.sketchbook.offheap.LockFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Notices when a machine went down under a writer.
 *
 * <p>Before the first add, the header is marked, on the disk, with the id of this boot. Writers
 * share a lock, so the last to leave knows that it is the last; it syncs and clears the mark. A
 * mark from another boot thus means that the page cache may have died with adds in it. A killed
 * writer leaves the mark too, but of this boot, and the next writer to leave clears it.
 */
final class WriterLease {
  private static final long BOOT = KeyHash.of(bootId()) | 0b11;

  /** The mark of this boot, once it is known to be on the disk. */
  private static final long THIS_BOOT = CheckedWord.of(BOOT);

  private static final long THIS_BOOT_UNSYNCED = CheckedWord.of(BOOT - 1);

  private final SketchFile file;
  private final LockFile.Lock lock;

  WriterLease(SketchFile file) throws IOException {
    this.file = file;
    lock = file.directory.locks().acquire(StoreDirectory.writersLock(file.identity), true);
    try {
      long mark = file.checkedWord(WRITER_MARK_OFFSET);
      if (mark != THIS_BOOT) {
        if (isFromAnotherBoot(mark)) {
          file.raise(StateWord.LOST_ADDS);
        }
        file.words.compareAndSet(WRITER_MARK_OFFSET, mark, THIS_BOOT_UNSYNCED);
        file.sync();
        file.words.compareAndSet(WRITER_MARK_OFFSET, THIS_BOOT_UNSYNCED, THIS_BOOT);
      }
    } catch (IOException | RuntimeException e) {
      lock.release();
      throw e;
    }
  }

  static boolean mayHaveLostAdds(SketchFile file) {
    return isFromAnotherBoot(file.checkedWord(WRITER_MARK_OFFSET))
        || StateWord.has(file.state(), StateWord.LOST_ADDS);
  }

  void release() throws IOException {
    try {
      file.sync();
    } finally {
      lock.release();
    }
    file.directory.locks().ifFree(StoreDirectory.writersLock(file.identity), this::clearMark);
  }

  private boolean clearMark() throws IOException {
    // Another writer may have added, and been killed, since our own sync.
    file.sync();
    boolean cleared = file.words.compareAndSet(WRITER_MARK_OFFSET, THIS_BOOT, CheckedWord.ZERO);
    file.sync();
    return cleared;
  }

  private static boolean isFromAnotherBoot(long mark) {
    return mark != THIS_BOOT && mark != THIS_BOOT_UNSYNCED && mark != CheckedWord.ZERO;
  }

  /** Without a boot id, as outside Linux, all boots look alike. */
  private static byte[] bootId() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip().getBytes(UTF_8);
    } catch (IOException e) {
      return new byte[0];
    }
  }
}
