package io.sketchbook.internal.clock;

import static io.sketchbook.format.internal.TickWords.FORMER_ZERO_OFFSET;
import static io.sketchbook.format.internal.TickWords.LATEST_TICK_OFFSET;
import static io.sketchbook.format.internal.TickWords.MAX_TICK;
import static io.sketchbook.format.internal.TickWords.TIMER_ZERO_OFFSET;
import static io.sketchbook.format.internal.TickWords.WALL_ZERO_OFFSET;

import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sketch's own time, in ticks since one window before its first add. It never runs backwards, and
 * it stands still while the system's clock is set, so the stamps of keys need no change when that
 * happens.
 *
 * <p>The sketch has three words: when tick 0 began by the wall clock, the same by the machine's
 * uptime, and the latest tick that a writer has seen. The first serves unless it is seconds away
 * from the second, which shows that the clock was set. A clock that would give a tick before the
 * latest has gone back, and the sketch's time then goes on from the latest. Writers bring the words
 * up to date once a tick. Each is right by itself, so a kill between them does no harm.
 */
public final class TickClock {
  /** Makes a wall zero positive, so that the word is 0 only before the first add. */
  private static final long BIAS = 1L << 53;

  /** The timer's number stands above the biased uptime of tick 0. */
  private static final int TIMER_SHIFT = 54;

  /**
   * The time for the length of one tick.
   *
   * @param start the tick's first millisecond, by the wall clock
   * @param wallWord the shared wall zero that this reading went by
   * @param origin the {@linkplain WallClock#origin origin} of the clock's timer
   */
  public record Reading(long tick, long start, long wallWord, long origin) {}

  /** The words that hold the time, and the earliest tick that it can be. */
  public record Page(Words words, long firstTick) {}

  /** Where the time is kept now, which is asked once a tick. */
  public interface Home {
    Page clockPage();
  }

  private static final Reading TIMELESS = new Reading(0, 0, 0, 0);

  private final WallClock clock;
  private final boolean expires;
  private final long tickMillis;
  private final long ticksToLive;
  private volatile @Nullable Reading last;

  /** Keeps no time, and always says 0, if no tick is to be lived. */
  public TickClock(long tickMillis, long ticksToLive, InstantSource source) {
    this.tickMillis = tickMillis;
    this.ticksToLive = ticksToLive;
    expires = ticksToLive > 0;
    clock = expires ? WallClock.of(source) : new WallClock.Believed(source);
  }

  /** Passes the time on to a new table. */
  public static void copy(Words from, Words to) {
    for (int offset = WALL_ZERO_OFFSET; offset <= LATEST_TICK_OFFSET; offset += Long.BYTES) {
      to.setPlain(offset, from.getVolatile(offset));
    }
  }

  public long now(Home home) {
    return read(home).tick();
  }

  /** Returns the same reading until the tick ends or the clock jumps. */
  public Reading read(Home home) {
    if (!expires) {
      return TIMELESS;
    }
    Reading reading = last;
    return reading != null && Long.compareUnsigned(clock.millis() - reading.start(), tickMillis) < 0
        ? reading
        : readAnew(home.clockPage());
  }

  /** Returns the milliseconds that have passed of a tick, or 0 unless it is the present one. */
  public long millisInto(long tick) {
    Reading reading = last;
    long passed = reading == null || reading.tick() != tick ? 0 : clock.millis() - reading.start();
    return Long.compareUnsigned(passed, tickMillis) < 0 ? passed : 0;
  }

  /** Records the time in the shared words, and returns a reading that agrees with them. */
  public Reading record(Home home) {
    if (!expires) {
      return TIMELESS;
    }
    Page page = home.clockPage();
    Words words = page.words;
    Reading reading = readAnew(page);
    if (reading.wallWord() == 0) {
      // Before the timer zero, or the loser of this race would overrule the winner with its own.
      words.compareAndSet(WALL_ZERO_OFFSET, 0, zeroOf(reading) + BIAS);
      reading = readAnew(page);
    }
    recordTimer(words, reading);
    if (reading.wallWord() != zeroOf(reading) + BIAS) {
      if (clock.timer() == WallClock.NO_TIMER) {
        words.setPlain(FORMER_ZERO_OFFSET, reading.wallWord());
      }
      words.compareAndSet(WALL_ZERO_OFFSET, reading.wallWord(), zeroOf(reading) + BIAS);
      reading = readAnew(page); // A rival may have come first.
    }
    long latest;
    do {
      latest = words.getVolatile(LATEST_TICK_OFFSET);
    } while (latest < reading.tick()
        && !words.compareAndSet(LATEST_TICK_OFFSET, latest, reading.tick()));
    return reading;
  }

  /** In a copy of the words as they lay, forgets an uptime that may be another machine's. */
  public static void forgetTimer(Words words) {
    words.setPlain(TIMER_ZERO_OFFSET, 0);
  }

  /** Puts the time into a copy, for which the uptime of this machine means nothing. */
  public void describeCopy(Home home, ByteBuffer firstPage) {
    Words words = home.clockPage().words;
    if (expires && words.getVolatile(WALL_ZERO_OFFSET) != 0) {
      firstPage.putLong(WALL_ZERO_OFFSET, zeroOf(read(home)) + BIAS);
      firstPage.putLong(LATEST_TICK_OFFSET, words.getVolatile(LATEST_TICK_OFFSET));
    }
  }

  /**
   * Returns the time by the clock of the writers, which differs from ours if one of them was set.
   */
  public Optional<Instant> instant(Home home) {
    if (!expires) {
      return Optional.empty();
    }
    Reading reading = read(home);
    long lead = reading.wallWord() == 0 ? 0 : reading.wallWord() - BIAS - zeroOf(reading);
    return Optional.of(Instant.ofEpochMilli(clock.millis() + lead));
  }

  /** Comes before the wall zero, which an older uptime would overrule. */
  private void recordTimer(Words words, Reading reading) {
    long timed = words.getVolatile(TIMER_ZERO_OFFSET);
    long uptimeZero = zeroOf(reading) - reading.origin();
    boolean isRecorded = isOwnTimer(timed) && !WallClock.isStep(uptimeZeroOf(timed) - uptimeZero);
    if (clock.timer() != WallClock.NO_TIMER && !isRecorded) {
      words.compareAndSet(
          TIMER_ZERO_OFFSET, timed, (long) clock.timer() << TIMER_SHIFT | (uptimeZero + BIAS));
    }
  }

  private Reading readAnew(Page page) {
    while (true) {
      // Before the clock, or a pause in between would look like a clock that went back.
      long latest =
          Math.max(page.firstTick, Math.min(page.words.getVolatile(LATEST_TICK_OFFSET), MAX_TICK));
      long timed = page.words.getVolatile(TIMER_ZERO_OFFSET);
      long wallWord = page.words.getVolatile(WALL_ZERO_OFFSET);
      long origin = clock.origin();
      long millis = clock.millis();
      long zero = zero(wallWord, timed, origin, millis);
      if (clock.timer() == WallClock.NO_TIMER) {
        long latestZero = millis - latest * tickMillis;
        zero = orFormer(zero, wallWord, latestZero);
        zero = orFormer(zero, page.words.getVolatile(FORMER_ZERO_OFFSET), latestZero);
      }
      long tick = Math.floorDiv(millis - zero, tickMillis);
      boolean isSound = tick >= latest && tick <= MAX_TICK;
      Reading reading =
          isSound
              ? new Reading(tick, zero + tick * tickMillis, wallWord, origin)
              : new Reading(latest, millis, wallWord, origin);
      if (origin == clock.origin()) {
        last = reading;
        return reading;
      }
    }
  }

  /** Returns when tick 0 began, by the wall clock as it is set now. */
  private long zero(long wallWord, long timed, long origin, long millis) {
    Reading earlier = last;
    if (wallWord == 0) {
      // Time stands until the first add, so that no earlier query runs ahead of it. And a merge
      // finds the same ticks in both sets, and can bring keys of any age.
      return (Math.floorDiv(millis, tickMillis) - ticksToLive) * tickMillis;
    } else if (earlier != null && earlier.wallWord() == wallWord) {
      // This process has seen for itself how the clock was set since.
      long step = origin - earlier.origin();
      return zeroOf(earlier) + (WallClock.isStep(step) ? step : 0);
    }
    long byWall = wallWord - BIAS;
    long byTimer = origin + uptimeZeroOf(timed);
    return isOwnTimer(timed) && WallClock.isStep(byTimer - byWall) ? byTimer : byWall;
  }

  /**
   * Without a timer, the return of a clock that went back looks like time passing. So a former zero
   * counts again as soon as it gives no tick before the latest, which never forgets too early.
   */
  private static long orFormer(long zero, long formerWord, long latestZero) {
    long former = formerWord - BIAS;
    return formerWord != 0 && former > zero && former <= latestZero ? former : zero;
  }

  private long zeroOf(Reading reading) {
    return reading.start() - reading.tick() * tickMillis;
  }

  private boolean isOwnTimer(long timed) {
    return clock.timer() != WallClock.NO_TIMER && timed >>> TIMER_SHIFT == clock.timer();
  }

  private static long uptimeZeroOf(long timed) {
    return (timed & ((1L << TIMER_SHIFT) - 1)) - BIAS;
  }
}
