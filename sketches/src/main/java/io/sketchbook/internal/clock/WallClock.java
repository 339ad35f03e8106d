package io.sketchbook.internal.clock;

import io.sketchbook.format.internal.ClockWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** A clock that can tell being set from the passing of time, by a timer that nobody sets. */
public interface WallClock extends InstantSource {
  int NO_TIMER = 0;

  /** A smaller move of the timer's origin may be an error of measurement. */
  long LEAST_STEP_MILLIS = 2000;

  /** Says whether a move of the timer's origin shows that the clock was set. */
  static boolean isStep(long millis) {
    return Math.abs(millis) >= LEAST_STEP_MILLIS;
  }

  /** Returns a number, up to {@link ClockWord#MAX_TIMER}, that processes with this timer share. */
  int timer();

  /**
   * Returns when the timer started, by this clock. That moves by as much as the clock is set, and
   * otherwise stays within a fraction of a second.
   */
  long origin();

  /**
   * Only the system's clock, in any zone, can be checked. Any other is believed, since it may run
   * at any pace.
   */
  static WallClock of(InstantSource source) {
    if (source instanceof WallClock clock) {
      return clock;
    }
    boolean isSystem =
        source.equals(InstantSource.system()) || source.getClass() == Clock.systemUTC().getClass();
    return isSystem ? OfSystem.INSTANCE : new Believed(source);
  }

  /** A clock that is never taken to have been set. */
  record Believed(InstantSource source) implements WallClock {
    @Override
    public Instant instant() {
      return source.instant();
    }

    @Override
    public long millis() {
      return source.millis();
    }

    @Override
    public int timer() {
      return NO_TIMER;
    }

    @Override
    public long origin() {
      return 0;
    }
  }

  /** The system's clock, whose timer is the machine's uptime. */
  final class OfSystem implements WallClock {
    private static final OfSystem INSTANCE = new OfSystem();
    private static final long DRIFT_MILLIS = 250;

    /** The starts of the machine and of {@link System#nanoTime}, by this clock. */
    private record Origins(long boot, long nanoTime) {}

    private final int timer = identifyTimer();
    private volatile Origins origins = measure();

    private OfSystem() {}

    @Override
    public Instant instant() {
      return Instant.now();
    }

    @Override
    public long millis() {
      return System.currentTimeMillis();
    }

    @Override
    public int timer() {
      return timer;
    }

    /** {@code nanoTime} is cheap but stops while the machine sleeps, so the uptime decides. */
    @Override
    public long origin() {
      Origins known = origins;
      if (Math.abs(Boot.nanoTimeOriginMillis() - known.nanoTime()) > DRIFT_MILLIS) {
        known = measure();
        origins = known;
      }
      return known.boot();
    }

    /** A container may be shown an uptime of its own, so its namespaces count beside the boot. */
    private static int identifyTimer() {
      Optional<String> boot = Boot.id();
      if (boot.isEmpty()) {
        return NO_TIMER;
      }
      try {
        StringBuilder identity = new StringBuilder(boot.get()).append('\n');
        for (String kind : List.of("pid", "time")) {
          Path namespace = Path.of("/proc/self/ns", kind);
          identity.append(Files.isSymbolicLink(namespace) ? Files.readSymbolicLink(namespace) : "");
        }
        return 1 + Math.floorMod(identity.toString().hashCode(), ClockWord.MAX_TIMER);
      } catch (IOException e) {
        return NO_TIMER;
      }
    }

    private static Origins measure() {
      long nanoTime = Boot.nanoTimeOriginMillis();
      try {
        String seconds = Files.readString(Path.of("/proc/uptime")).split(" ", 2)[0];
        long uptime = Math.round(1000 * Double.parseDouble(seconds));
        return new Origins(System.currentTimeMillis() - uptime, nanoTime);
      } catch (IOException | NumberFormatException e) {
        return new Origins(nanoTime, nanoTime);
      }
    }
  }
}
