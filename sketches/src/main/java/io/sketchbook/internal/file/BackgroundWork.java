package io.sketchbook.internal.file;

import io.sketchbook.offheap.MappedFile;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;

/** The rebuilds that a store is doing on threads of their own, each of which ends with its work. */
public final class BackgroundWork {
  private final Phaser running = new Phaser(1);

  private final CountDownLatch closing = new CountDownLatch(1);

  BackgroundWork() {}

  /** Starts work that keeps a file mapped. Does nothing once the file is retired. */
  void start(MappedFile mapping, Runnable work) {
    if (mapping.tryPin()) {
      running.register();
      try {
        Daemons.create(() -> run(mapping, work), "sketchbook-rebuild").start();
      } catch (OutOfMemoryError noMoreThreads) {
        end(mapping);
        throw noMoreThreads;
      }
    }
  }

  /** Waits for a while, and says false if the store is closing. */
  boolean pause(Duration duration) {
    try {
      return !closing.await(duration.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Ends all pauses, and returns once all work has ended, also any that was started meanwhile. */
  public synchronized void finish() {
    closing.countDown();
    running.arriveAndAwaitAdvance();
  }

  private void run(MappedFile mapping, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException expected) {
      // An add that needs the result meets the same failure, and has a caller to tell.
    } finally {
      end(mapping);
    }
  }

  private void end(MappedFile mapping) {
    mapping.unpin();
    running.arriveAndDeregister();
  }
}
