package io.sketchbook.internal.filter;

import static io.sketchbook.format.internal.Header.ROTATION_OFFSET;

import io.sketchbook.format.internal.ClockWord;
import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.RotationWord;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.filter.Timekeeper.Reading;
import io.sketchbook.internal.kernel.Host;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;

/**
 * The ring of tables of an expiring filter, and its turning.
 *
 * <p>The spare is wiped ahead of time, so a rotation is one CAS and nobody waits for it. Whoever
 * rotates then wipes the new spare, which holds only expired keys, under a lock. If that process is
 * killed, the next to rotate wipes. If it is paused, others prolong the current generation: nobody
 * can use a table until its wiper has said that it is clean, so no live key is ever wiped.
 *
 * <p>A writer whose {@link Timekeeper} had to translate the word puts its own span there, which
 * turns nothing. Writers whose clocks disagree each do so once a span, and so tell the others that
 * keys are still coming. Each turns the ring only a span after it saw the last turn.
 */
final class Generations {
  private final Host host;
  private final Timekeeper time;
  private final BitTable[] tables;
  private final int perWindow;

  /** The span in which this process last changed the word. */
  private volatile long wroteIn = -1;

  Generations(Host host, ExpiringLayout layout, Timekeeper time) {
    this.host = host;
    this.time = time;
    perWindow = layout.generations();
    // One salt for all, so that the union of the tables is the table of the union.
    long salt = Remix.salt(layout.seed(), Remix.FILTER_LINES, 0);
    tables = new BitTable[layout.tables()];
    for (int i = 0; i < tables.length; i++) {
      tables[i] = new BitTable(host.words, layout.tableOffset(i), layout.geometry(), salt);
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
   * Wipes the spare if it is dirty. The caller is doing the upkeep, or has a private host. While
   * the spare is dirty the ring cannot turn, so the spare stays the same table.
   */
  boolean wipe() {
    long word = word();
    if (RotationWord.isSpareDirty(word)) {
      updateClockWord(ClockWord::wiped);
      table(word, perWindow + 1).clear();
      while (!host.words.compareAndSet(
          ROTATION_OFFSET, word, RotationWord.withSpareDirty(word, false))) {
        word = word();
      }
    }
    return true;
  }

  private static boolean isUpToDate(Reading reading) {
    return !reading.isTranslated()
        && reading.drift() == 0
        && RotationWord.span(reading.word()) >= reading.span();
  }

  private Reading catchUp() {
    while (true) {
      Reading reading = time.read();
      if (isUpToDate(reading) || (reading.drift() != 0 && isLeaving())) {
        return reading;
      }
      // A clock that went back is recorded before its spans, and one that went forward after.
      if (reading.drift() < 0) {
        nameTimer(reading);
        if (!reading.isTranslated()) {
          continue;
        }
      }
      long local = reading.local();
      long now = reading.span();
      if (RotationWord.span(local) < now) {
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

  /** Says whether another clock's word can stand: we wrote in this span, and revive nothing. */
  private boolean hasNothingToTell(Reading reading) {
    return wroteIn == reading.span()
        && reading.drift() == 0
        && RotationWord.dated(reading.local(), 0) == RotationWord.dated(reading.word(), 0);
  }

  /** Takes one step from a word towards a later span. */
  private void turn(Reading reading, long word, long span) {
    if (!RotationWord.isSpareDirty(word)) {
      long rotated = RotationWord.rotated(word, span, perWindow);
      if (swap(reading, rotated)) {
        boolean leaps = span - RotationWord.span(word) > 1;
        boolean losesKeys = leaps && word == RotationWord.revived(word, perWindow);
        ifUpkeepIsFree(losesKeys ? () -> saveAndWipe(rotated) : this::wipe);
      }
    } else if (!ifUpkeepIsFree(this::wipe)) {
      swap(reading, RotationWord.prolonged(word, span, perWindow));
    }
  }

  /**
   * A leap over several spans may prove to be the clock's mistake. So the generation that it pushes
   * off the ring joins the next oldest, which has expired too, and can be revived with it.
   */
  private boolean saveAndWipe(long rotated) {
    BitTable spare = table(rotated, perWindow + 1);
    BitTable oldest = table(rotated, perWindow);
    if (RotationWord.table(word()) == RotationWord.table(rotated)
        && oldest.gauge.roomForUnion().test(spare)) {
      oldest.merge(spare, false);
    }
    return wipe();
  }

  /** Keeps the clock word such that a kill at any point makes keys live longer, if anything. */
  private boolean swap(Reading reading, long word) {
    long rise = RotationWord.span(word) - RotationWord.span(reading.word());
    if (rise < 0) {
      updateClockWord(clocks -> ClockWord.withSetback(clocks, -rise));
    }
    if (!host.words.compareAndSet(ROTATION_OFFSET, reading.word(), word)) {
      return false;
    }
    wroteIn = reading.span();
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

  /**
   * Leaves the word alone in a sketch that is being deleted or replaced, where it holds the last
   * name.
   */
  private void updateClockWord(LongUnaryOperator change) {
    long last;
    do {
      last = host.words.getVolatile(ClockWord.OFFSET);
    } while (!isLeaving()
        && !host.words.compareAndSet(ClockWord.OFFSET, last, change.applyAsLong(last)));
  }

  private boolean isLeaving() {
    int announcement = StateWord.announcement(host.state());
    return announcement == StateWord.REPLACING || announcement == StateWord.DELETING;
  }

  private boolean ifUpkeepIsFree(BooleanSupplier work) {
    return host.tryUpkeep("rotate", work);
  }

  private long word() {
    return host.checkedWord(ROTATION_OFFSET);
  }

  private BitTable table(long word, int age) {
    int index = RotationWord.table(word) - age;
    return tables[index < 0 ? index + tables.length : index];
  }
}
