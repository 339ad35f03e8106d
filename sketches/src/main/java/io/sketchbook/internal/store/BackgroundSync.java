package io.sketchbook.internal.store;

import io.sketchbook.internal.file.Failures;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A daemon thread that syncs a store, then rests for an interval, until it is closed. It logs a
 * sketch's failure once, and again only after a sync of that sketch has succeeded.
 */
public final class BackgroundSync {
  private final OpenSketches sketches;
  private final long intervalNanos;
  private final Thread thread = new Thread(this::run, "sketchbook-sync");
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile boolean closed;

  BackgroundSync(OpenSketches sketches, Duration interval) {
    this.sketches = sketches;
    intervalNanos = TimeUnit.NANOSECONDS.convert(interval);
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits for a sync that is under way, however long it takes. */
  void close() {
    closed = true;
    LockSupport.unpark(thread);
    ended.join();
  }

  private void run() {
    try {
      Set<Object> failing = Set.of();
      while (rest()) {
        Failures failures = sketches.syncAll();
        failures.log("a background sync failed", failing);
        failing = failures.subjects();
      }
    } finally {
      ended.complete(true);
    }
  }

  private boolean rest() {
    long start = System.nanoTime();
    for (long rested = 0; rested < intervalNanos && !closed; rested = System.nanoTime() - start) {
      LockSupport.parkNanos(intervalNanos - rested);
      var unused = Thread.interrupted();
    }
    return !closed;
  }
}
