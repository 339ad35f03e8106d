package io.sketchbook;

import static io.sketchbook.format.Header.ROTATION_OFFSET;

import io.sketchbook.format.ExpiringLayout;
import io.sketchbook.format.Remix;
import io.sketchbook.format.RotationWord;
import io.sketchbook.offheap.FileErrors;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.time.InstantSource;

/**
 * The ring of tables of an expiring filter, and its turning.
 *
 * <p>The spare is wiped ahead of time, so a rotation is one CAS and nobody waits for it. Whoever
 * rotates then wipes the new spare, which holds only expired keys, under a lock. If that process is
 * killed, the next to rotate wipes. If it is paused, others prolong the current generation: nobody
 * can use a table until its wiper has said that it is clean, so no live key is ever wiped.
 */
final class Generations {
  private final SketchFile file;
  private final InstantSource clock;
  private final BitTable[] tables;
  private final int spans;
  private final long spanMillis;

  Generations(SketchFile file, ExpiringLayout layout, InstantSource clock) {
    this.file = file;
    this.clock = clock;
    spans = layout.spans();
    spanMillis = layout.spanMillis();
    // One salt for all, so that the union of the tables is the table of the union.
    long salt = Remix.salt(layout.seed(), Remix.FILTER_LINES, 0);
    tables = new BitTable[layout.tables()];
    for (int i = 0; i < tables.length; i++) {
      tables[i] = new BitTable(file.words, layout.tableOffset(i), layout.geometry(), salt);
    }
  }

  /** Returns the epoch by this process's clock. */
  long now() {
    return Math.min(clock.millis() / spanMillis, RotationWord.MAX_EPOCH);
  }

  long word() {
    return file.checkedWord(ROTATION_OFFSET);
  }

  /** Says whether the tables of this word can have been neither wiped nor overtaken since. */
  boolean isStill(long word) {
    VarHandle.acquireFence(); // The tables were read plainly, and must be read before this.
    return file.words.getVolatile(ROTATION_OFFSET) == word;
  }

  /** Returns how many generations are live. An epoch behind the word's counts as the word's. */
  int live(long word, long epoch) {
    return RotationWord.liveGenerations(word, epoch, spans);
  }

  /** Returns the table of a generation: 0 is the current one, 1 the one before. */
  BitTable table(long word, int age) {
    int index = RotationWord.table(word) - age;
    return tables[index < 0 ? index + tables.length : index];
  }

  /** Brings the ring up to this process's clock, and returns its word. */
  long advance() {
    long now = now();
    long word = word();
    while (RotationWord.epoch(word) < now) {
      if (!RotationWord.isSpareDirty(word)) {
        if (swap(word, RotationWord.rotated(word, now, spans))) {
          tryWipeSpare();
        }
      } else if (!tryWipeSpare()) {
        swap(word, RotationWord.prolonged(word, now, spans));
      }
      word = word();
    }
    return word;
  }

  private boolean swap(long expected, long word) {
    return file.words.compareAndSet(ROTATION_OFFSET, expected, word);
  }

  private boolean tryWipeSpare() {
    try {
      return file.directory.locks().ifFree(StoreDirectory.upkeepLock(file.identity), this::wipe);
    } catch (IOException e) {
      throw FileErrors.cannot("rotate", file.path, e);
    }
  }

  /**
   * Needs the lock, or a file of our own. While the spare is dirty the ring cannot turn, so the
   * spare stays the same table.
   */
  boolean wipe() {
    long word = word();
    if (RotationWord.isSpareDirty(word)) {
      table(word, tables.length - 1).clear();
      while (!swap(word, RotationWord.withSpareDirty(word, false))) {
        word = word();
      }
    }
    return true;
  }
}
