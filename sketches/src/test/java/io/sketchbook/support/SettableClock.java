package io.sketchbook.support;

import io.sketchbook.internal.clock.WallClock;
import java.time.Duration;
import java.time.Instant;

/** The clock of a machine in a test. Like the system's, it knows by how much it has been set. */
public final class SettableClock implements WallClock {
  private volatile long trueMillis = Duration.ofDays(365_000).toMillis();
  private volatile long error;
  private volatile long bootMillis = trueMillis;
  private volatile int boots = 1;

  public synchronized void pass(Duration time) {
    trueMillis += time.toMillis();
  }

  /** Sets the clock to be this far ahead of the true time. */
  public void setOffBy(Duration error) {
    this.error = error.toMillis();
  }

  public synchronized void reboot() {
    bootMillis = trueMillis;
    boots++;
  }

  public long trueMillis() {
    return trueMillis;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  @Override
  public long millis() {
    return trueMillis + error;
  }

  @Override
  public int timer() {
    return boots;
  }

  @Override
  public long origin() {
    return bootMillis + error;
  }
}
