package io.sketchbook.offheap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Releases one mapping: on request, or when its owner becomes unreachable.
 *
 * <p>A program without garbage never collects, so this class prompts a collection when much is
 * waiting for one. Linux allows 65,530 mappings, and a mapped file keeps its disk space after it is
 * deleted.
 */
final class Unmapper {
  private static final long MAX_WAITING_MAPPINGS = 8192;
  private static final long MAX_WAITING_BYTES = 1L << 30;

  private static final Cleaner CLEANER = Cleaner.create();
  private static final AtomicLong waitingMappings = new AtomicLong();
  private static final AtomicLong waitingBytes = new AtomicLong();
  private static final AtomicLong abandonedSinceCollection = new AtomicLong();
  private static final AtomicBoolean collectionScheduled = new AtomicBoolean();

  interface Action {
    void unmap() throws IOException;
  }

  private final long bytes;
  private final Action action;
  private final AtomicBoolean waiting = new AtomicBoolean();
  private final AtomicBoolean released = new AtomicBoolean();
  private final Cleaner.Cleanable cleanable;

  /** The action must not refer to the owner. */
  Unmapper(Object owner, long bytes, Action action) {
    this.bytes = bytes;
    this.action = action;
    cleanable = CLEANER.register(owner, this::release);
  }

  void now() {
    cleanable.clean();
  }

  void whenUnreachable() {
    if (released.get() || !waiting.compareAndSet(false, true)) {
      return;
    }
    if (waitingBytes.addAndGet(bytes) > MAX_WAITING_BYTES) {
      collectSoon();
    }
    long mappings = waitingMappings.incrementAndGet();
    if (Math.min(mappings, abandonedSinceCollection.incrementAndGet()) > MAX_WAITING_MAPPINGS) {
      abandonedSinceCollection.set(0);
      System.gc();
    }
  }

  /** Waits a moment, since the caller still refers to the mapping that it has just abandoned. */
  private static void collectSoon() {
    if (collectionScheduled.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(5, TimeUnit.SECONDS, Runnable::run)
          .execute(
              () -> {
                collectionScheduled.set(false);
                if (waitingBytes.get() > MAX_WAITING_BYTES) {
                  System.gc();
                }
              });
    }
  }

  private void release() {
    released.set(true);
    if (waiting.get()) {
      waitingMappings.decrementAndGet();
      waitingBytes.addAndGet(-bytes);
    }
    try {
      action.unmap();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
