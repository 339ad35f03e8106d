package io.sketchbook.internal.filter;

import static io.sketchbook.format.internal.Header.ROTATION_OFFSET;

import io.sketchbook.format.internal.ClockWord;
import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.RotationWord;
import io.sketchbook.internal.clock.WallClock;
import io.sketchbook.internal.kernel.Host;
import java.lang.invoke.VarHandle;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reads an expiring filter's rotation word against this process's clock, and so tells how old the
 * generations are.
 *
 * <p>Usually the word's span comes from the same clock, and the difference is time that has passed.
 * If the clock was set, or another clock wrote the word, the difference means nothing. The word is
 * then translated into this clock's spans, so that keys err towards living longer:
 *
 * <ul>
 *   <li>A word from the future counts as just written. Its writer may have ended generations too
 *       soon, so all are live again.
 *   <li>A word that appears with a span long past counts as just written too.
 *   <li>If the clock is known to have been set forward, or jumps as far as the word was once set
 *       back, the word moves forward with it.
 * </ul>
 *
 * <p>A process knows that the clock was set from the {@link ClockWord}, if it shares the timer of
 * the last writer, and otherwise from its own last reading.
 */
final class Timekeeper {
  /** A writer goes on adding under a word for up to two spans after it was written. */
  private static final int SPANS_IN_USE = 2;

  /**
   * What the header meant in one span. A new one is made only when either changes.
   *
   * @param word the rotation word as the file has it
   * @param clocks the {@link ClockWord} beside it
   * @param local the rotation word in this clock's spans
   * @param span the span by this clock
   * @param start the first millisecond of that span
   * @param live how many generations are live
   * @param origin the {@linkplain WallClock#origin origin} of the clock's timer
   * @param drift by how many milliseconds the clock was set since the clock word was written
   * @param turnedAt a time by this clock that is no earlier than the ring's last turn
   */
  record Reading(
      long word,
      long clocks,
      long local,
      long span,
      long start,
      int live,
      long origin,
      long drift,
      long turnedAt) {
    boolean isTranslated() {
      return local != word;
    }
  }

  private final Host host;
  private final WallClock clock;
  private final int generations;
  private final long spanMillis;
  private final AtomicReference<@Nullable Reading> latest = new AtomicReference<>();

  Timekeeper(Host host, ExpiringLayout layout, WallClock clock) {
    this.host = host;
    this.clock = clock;
    generations = layout.generations();
    spanMillis = layout.spanMillis();
  }

  Reading read() {
    Reading last = latest.get();
    return last != null
            && Long.compareUnsigned(clock.millis() - last.start(), spanMillis) < 0
            && isStill(last)
        ? last
        : readAnew();
  }

  /** Returns the last reading if the header has not changed since, without asking the clock. */
  Reading recall() {
    Reading last = latest.get();
    return last != null && isStill(last) ? last : readAnew();
  }

  /**
   * Says whether the tables of this reading can have been neither wiped nor overtaken since.
   *
   * <p>A rotation word names its table, so it can recur in a way that matters only after the ring
   * has gone round, which takes wipes. Until the first setback the span only rises, and no word
   * recurs. From then on, the clock word counts every wipe before it begins.
   */
  boolean isStill(Reading reading) {
    VarHandle.acquireFence(); // The tables were read plainly, and must be read before this.
    return host.words.getVolatile(ROTATION_OFFSET) == reading.word()
        && host.words.getVolatile(ClockWord.OFFSET) == reading.clocks();
  }

  /** Returns the time by this clock or, if the word is from the future, the start of its span. */
  Instant asSeenIn(Reading reading) {
    long written = RotationWord.span(reading.word());
    return Instant.ofEpochMilli(
        written > reading.span() + 1 ? written * spanMillis : clock.millis());
  }

  /** Says whether the current generation has lasted a span, whatever span the word gives it. */
  boolean isTurnDue(Reading reading) {
    return clock.millis() - reading.turnedAt() >= spanMillis;
  }

  /** Returns a clock word that names this process's timer, with the origin of this reading. */
  long withTimer(long clocks, Reading reading) {
    boolean isNamed = sharesTimer(clocks) && reading.drift() == 0;
    return isNamed || clock.timer() == WallClock.NO_TIMER
        ? clocks
        : ClockWord.withTimer(clocks, clock.timer(), reading.origin());
  }

  private Reading readAnew() {
    while (true) {
      Reading last = latest.get();
      long clocks = host.words.getVolatile(ClockWord.OFFSET);
      long word = host.checkedWord(ROTATION_OFFSET);
      long origin = clock.origin();
      Reading next = interpret(last, word, clocks, clock.millis(), origin);
      // The words, the time and the origin must all be of one moment.
      if (origin == clock.origin() && isStill(next) && latest.compareAndSet(last, next)) {
        return next;
      }
    }
  }

  private Reading interpret(
      @Nullable Reading last, long word, long clocks, long millis, long origin) {
    long now = Math.max(0, Math.min(millis / spanMillis, RotationWord.MAX_SPAN - SPANS_IN_USE));
    long step = last == null ? 0 : unlessNoise(origin - last.origin());
    long drift = 0;
    long local;
    if (sharesTimer(clocks)) {
      drift = unlessNoise(ClockWord.drift(clocks, origin));
      boolean remembers = last != null && step == 0 && ClockWord.isSameTimer(clocks, last.clocks());
      local = translate(remembers ? last : null, word, now, 0);
      local = local == word ? later(word, spansIn(drift), now) : local;
    } else {
      local = translate(last, word, now, spansIn(step));
      if (local == word && (last == null || now - last.span() > 1)) {
        local = afterSetback(word, ClockWord.setback(clocks), now);
      }
    }
    long turnedAt =
        last != null && step == 0 && isSameTurn(last, word, clocks, local)
            ? Math.min(last.turnedAt(), millis)
            : millis;
    int live = RotationWord.liveGenerations(local, now, generations);
    return new Reading(word, clocks, local, now, now * spanMillis, live, origin, drift, turnedAt);
  }

  /** Returns the word in this clock's spans, if the clock was set forward by {@code step}. */
  private long translate(@Nullable Reading last, long word, long now, long step) {
    long written = RotationWord.span(word);
    boolean isFromTheFuture = written > now - step + 1;
    if (last != null && RotationWord.isSameSchedule(word, last.word())) {
      long local = RotationWord.withSpareDirty(last.local(), RotationWord.isSpareDirty(word));
      if (RotationWord.span(local) <= now + SPANS_IN_USE
          && (last.isTranslated() || !isFromTheFuture)) {
        // A clock that had gone back may have come up to the word again.
        long behind = isFromTheFuture ? 0 : written - RotationWord.span(local);
        return later(local, Math.max(step, behind), now);
      }
    }
    if (isFromTheFuture) {
      return RotationWord.dated(RotationWord.revived(word, generations), now + SPANS_IN_USE);
    }
    // A writer that was slow to swap leaves the span that has just ended.
    if (last != null && written < Math.min(last.span(), now) - 1) {
      return RotationWord.dated(word, now + SPANS_IN_USE);
    }
    return later(word, step, now);
  }

  /**
   * The clock went back by more than the setback says: that is rounded down, and leaves out the
   * time for which the filter had been idle. Each is allowed a factor of two.
   */
  private static long afterSetback(long word, long setback, long now) {
    boolean mayHaveReturned = now - RotationWord.span(word) >= Math.max(1, setback - 1);
    return mayHaveReturned ? later(word, 4 * setback, now) : word;
  }

  private static long later(long word, long spans, long now) {
    return RotationWord.dated(word, Math.min(RotationWord.span(word) + spans, now + SPANS_IN_USE));
  }

  private boolean sharesTimer(long clocks) {
    return clock.timer() != WallClock.NO_TIMER && ClockWord.timer(clocks) == clock.timer();
  }

  private static long unlessNoise(long millis) {
    return WallClock.isStep(millis) ? millis : 0;
  }

  /** Returns the spans that a step forward may have skipped, allowing for its error. */
  private long spansIn(long step) {
    return step <= 0 ? 0 : (step + WallClock.LEAST_STEP_MILLIS) / spanMillis + 1;
  }

  /** Says whether the ring has not moved, and the clock has not jumped up to a word that stayed. */
  private static boolean isSameTurn(Reading last, long word, long clocks, long local) {
    if (RotationWord.isSameSchedule(word, last.word())) {
      return RotationWord.isSameSchedule(local, last.local())
          && ClockWord.wipes(clocks) == ClockWord.wipes(last.clocks());
    }
    // Only the count of wipes shows a ring that has gone right round.
    return last.clocks() != ClockWord.NONE
        && ClockWord.wipes(clocks) == ClockWord.wipes(last.clocks())
        && RotationWord.isSameSchedule(
            RotationWord.dated(local, 0), RotationWord.dated(last.local(), 0));
  }
}
