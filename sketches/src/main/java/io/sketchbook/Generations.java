package io.sketchbook;

import static io.sketchbook.format.internal.Header.ROTATION_OFFSET;

import io.sketchbook.Timekeeper.Reading;
import io.sketchbook.format.internal.ClockWord;
import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.RotationWord;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.LockFile;
import java.io.IOException;
import java.util.function.LongUnaryOperator;

/**
 * The ring of tables of an expiring filter, and its turning.
 *
 * <p>The spare is wiped ahead of time, so a rotation is one CAS and nobody waits for it. Whoever
 * rotates then wipes the new spare, which holds only expired keys, under a lock. If that process is
 * killed, the next to rotate wipes. If it is paused, others prolong the current generation: nobody
 * can use a table until its wiper has said that it is clean, so no live key is ever wiped.
 *
 * <p>A writer whose {@link Timekeeper} had to translate the word puts its own epoch there, which
 * turns nothing. Writers whose clocks disagree each do so once a span, and so tell the others that
 * keys are still coming. Each turns the ring only a span after it saw the last turn.
 */
final class Generations {
  private final SketchFile file;
  private final Timekeeper time;
  private final BitTable[] tables;
  private final int spans;

  /** The epoch in which this process last changed the word. */
  private volatile long wroteIn = -1;

  Generations(SketchFile file, ExpiringLayout layout, Timekeeper time) {
    this.file = file;
    this.time = time;
    spans = layout.spans();
    // One salt for all, so that the union of the tables is the table of the union.
    long salt = Remix.salt(layout.seed(), Remix.FILTER_LINES, 0);
    tables = new BitTable[layout.tables()];
    for (int i = 0; i < tables.length; i++) {
      tables[i] = new BitTable(file.words, layout.tableOffset(i), layout.geometry(), salt);
    }
  }

  /** Returns the table of a generation: 0 is the current one, 1 the one before. */
  BitTable table(Reading reading, int age) {
    return table(reading.word(), age);
  }

  /** Brings the ring up to this process's clock, and returns a reading to add under. */
  Reading advance() {
    Reading reading = time.read();
    return isUpToDate(reading) ? reading : catchUp();
  }

  /** Does the same for a caller that has just advanced, and asks the clock only if it must. */
  Reading resume() {
    Reading reading = time.recall();
    return isUpToDate(reading) ? reading : catchUp();
  }

  /**
   * Needs the lock, or a file of our own. While the spare is dirty the ring cannot turn, so the
   * spare stays the same table.
   */
  boolean wipe() {
    long word = word();
    if (RotationWord.isSpareDirty(word)) {
      updateClockWord(ClockWord::wiped);
      table(word, spans + 1).clear();
      while (!file.words.compareAndSet(
          ROTATION_OFFSET, word, RotationWord.withSpareDirty(word, false))) {
        word = word();
      }
    }
    return true;
  }

  private static boolean isUpToDate(Reading reading) {
    return !reading.isTranslated()
        && reading.drift() == 0
        && RotationWord.epoch(reading.word()) >= reading.epoch();
  }

  private Reading catchUp() {
    while (true) {
      Reading reading = time.read();
      if (isUpToDate(reading) || (reading.drift() != 0 && isLeaving())) {
        return reading;
      }
      // A clock that went back is recorded before its epochs, and one that went forward after.
      if (reading.drift() < 0) {
        nameTimer(reading);
        if (!reading.isTranslated()) {
          continue;
        }
      }
      long local = reading.local();
      long now = reading.epoch();
      if (RotationWord.epoch(local) < now) {
        turn(reading, local, now);
      } else if (time.isTurnDue(reading) && !RotationWord.isSpareDirty(local)) {
        turn(reading, RotationWord.dated(local, now), now + 1);
      } else if (hasNothingToTell(reading)) {
        return reading;
      } else if (swap(reading, RotationWord.dated(local, now + 1))
          && RotationWord.isSpareDirty(local)) {
        ifUpkeepIsFree(this::wipe);
      }
    }
  }

  /** Says whether another clock's word can stand: we wrote in this epoch, and revive nothing. */
  private boolean hasNothingToTell(Reading reading) {
    return wroteIn == reading.epoch()
        && reading.drift() == 0
        && RotationWord.dated(reading.local(), 0) == RotationWord.dated(reading.word(), 0);
  }

  /** Takes one step from a word towards a later epoch. */
  private void turn(Reading reading, long word, long epoch) {
    if (!RotationWord.isSpareDirty(word)) {
      long rotated = RotationWord.rotated(word, epoch, spans);
      if (swap(reading, rotated)) {
        boolean leaps = epoch - RotationWord.epoch(word) > 1;
        boolean losesKeys = leaps && word == RotationWord.revived(word, spans);
        ifUpkeepIsFree(losesKeys ? () -> saveAndWipe(rotated) : this::wipe);
      }
    } else if (!ifUpkeepIsFree(this::wipe)) {
      swap(reading, RotationWord.prolonged(word, epoch, spans));
    }
  }

  /**
   * A leap over several epochs may prove to be the clock's mistake. So the generation that it
   * pushes off the ring joins the next oldest, which has expired too, and can be revived with it.
   */
  private boolean saveAndWipe(long rotated) {
    BitTable spare = table(rotated, spans + 1);
    BitTable oldest = table(rotated, spans);
    if (RotationWord.table(word()) == RotationWord.table(rotated)
        && oldest.gauge.roomForUnion().test(spare)) {
      oldest.merge(spare, false);
    }
    return wipe();
  }

  /** Keeps the clock word such that a kill at any point makes keys live longer, if anything. */
  private boolean swap(Reading reading, long word) {
    long rise = RotationWord.epoch(word) - RotationWord.epoch(reading.word());
    if (rise < 0) {
      updateClockWord(clocks -> ClockWord.withSetback(clocks, -rise));
    }
    if (!file.words.compareAndSet(ROTATION_OFFSET, reading.word(), word)) {
      return false;
    }
    wroteIn = reading.epoch();
    long setback = ClockWord.setback(reading.clocks());
    if (setback > 0 && reading.isTranslated() && rise >= setback) {
      updateClockWord(
          clocks -> clocks == reading.clocks() ? ClockWord.withSetback(clocks, 0) : clocks);
    }
    nameTimer(reading);
    return true;
  }

  /** Records this process's timer, unless another writer has recorded one since the reading. */
  private void nameTimer(Reading reading) {
    updateClockWord(
        clocks ->
            ClockWord.isSameTimer(clocks, reading.clocks())
                ? time.withTimer(clocks, reading)
                : clocks);
  }

  /** Leaves the word alone in a file that is leaving the store, where it holds the last name. */
  private void updateClockWord(LongUnaryOperator change) {
    long last;
    do {
      last = file.words.getVolatile(ClockWord.OFFSET);
    } while (!isLeaving()
        && !file.words.compareAndSet(ClockWord.OFFSET, last, change.applyAsLong(last)));
  }

  private boolean isLeaving() {
    int announcement = StateWord.announcement(file.state());
    return announcement == StateWord.REPLACING || announcement == StateWord.DELETING;
  }

  private boolean ifUpkeepIsFree(LockFile.Section<Boolean> work) {
    try {
      return file.directory.locks().ifFree(StoreDirectory.upkeepLock(file.identity), work);
    } catch (IOException e) {
      throw FileErrors.cannot("rotate", file.path, e);
    }
  }

  private long word() {
    return file.checkedWord(ROTATION_OFFSET);
  }

  private BitTable table(long word, int age) {
    int index = RotationWord.table(word) - age;
    return tables[index < 0 ? index + tables.length : index];
  }
}
