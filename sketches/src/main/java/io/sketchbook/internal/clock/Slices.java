package io.sketchbook.internal.clock;

import static io.sketchbook.format.internal.TickWords.LATEST_TICK_OFFSET;
import static io.sketchbook.format.internal.TickWords.MAX_TICK;

import io.sketchbook.format.internal.Window;
import io.sketchbook.offheap.Words;
import java.lang.invoke.VarHandle;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * The mechanism by which every sliding sketch forgets. Its cells form a ring of slices, and each
 * word carries the tick that it belongs to, so nothing is ever swept:
 *
 * <ol>
 *   <li>A query reads only the words whose ticks are in its span, and writes nothing.
 *   <li>An add that finds another tick in its word starts the word anew, in the same CAS.
 *   <li>A writer records a tick as the latest before it writes one. So an add that reads a word,
 *       and then finds that its tick {@linkplain #hasExpired has not expired}, cannot have read a
 *       later one. If it is paused after that, its CAS fails.
 *   <li>A call that finds afterwards that the ring has moved under it starts over.
 * </ol>
 */
public final class Slices implements TickClock.Home {
  /** The number of slices before the present one that make up the window. */
  public final int all;

  public final long windowMillis;

  private final Window window;
  private final Words words;
  private final TickClock clock;

  /** The reading that this process last recorded, with its place in the ring. */
  private volatile Recorded recorded = new Recorded(new TickClock.Reading(-1, 0, 0, 0), 0);

  private record Recorded(TickClock.Reading reading, int position) {}

  public Slices(Words words, Window window, InstantSource source) {
    this.words = words;
    this.window = window;
    windowMillis = window.millis();
    all = window.slicesFor(window.millis());
    clock = new TickClock(window.tickMillis(), window.slices(), source);
  }

  @Override
  public TickClock.Page clockPage() {
    return new TickClock.Page(words, 0);
  }

  /** Returns the present tick for a query. */
  public long now() {
    return Math.max(clock.now(this), latest());
  }

  /** Returns the present tick for an add, once it is recorded. */
  @SuppressWarnings("ReferenceEquality") // A reading is made anew only when it changes.
  public long nowForUpdate() {
    TickClock.Reading reading = clock.read(this);
    if (reading != recorded.reading) {
      reading = clock.record(this);
      recorded = new Recorded(reading, (int) (reading.tick() % window.ringSize()));
    }
    return Math.max(reading.tick(), latest());
  }

  /**
   * Asks a long query about the present tick, and once more if the ring moved meanwhile. That
   * serves a caller that was paused. A loop might never end if a query outlasts a slice.
   */
  public <T> T ask(LongFunction<T> query) {
    long tick = now();
    T answer = query.apply(tick);
    return hasPassed(tick) ? query.apply(now()) : answer;
  }

  /** Returns the place of a tick in the ring, as a rule without a division. */
  public int positionOf(long tick) {
    Recorded known = recorded;
    return tick == known.reading.tick() ? known.position : Math.floorMod(tick, window.ringSize());
  }

  /** Says whether a writer may have begun a later tick, in the place of the oldest slice. */
  public boolean hasPassed(long tick) {
    return latest() > tick;
  }

  /** Says whether a writer may have begun another tick in the place of this one. */
  public boolean hasExpired(long tick) {
    return latest() - tick >= window.ringSize();
  }

  /** Returns how many slices before a tick it takes to look back this far from now. */
  public int covering(long tick, long spanMillis) {
    return spanMillis == windowMillis ? all : window.slicesFor(spanMillis - clock.millisInto(tick));
  }

  /** Returns a span, or throws if the sketch cannot be asked about it. */
  public long checked(long spanMillis) {
    if (spanMillis < 1 || spanMillis > window.millis()) {
      throw new IllegalArgumentException(
          "the span is "
              + spanMillis
              + " ms, but must be from 1 ms to the sketch's window of "
              + window.millis()
              + " ms");
    }
    return spanMillis;
  }

  public Optional<Instant> instant() {
    return clock.instant(this);
  }

  /** Returns the latest tick that a writer has recorded. */
  public long latest() {
    VarHandle.acquireFence(); // The plain reads before this must not come after it.
    return Math.min(words.getVolatile(LATEST_TICK_OFFSET), MAX_TICK);
  }
}
