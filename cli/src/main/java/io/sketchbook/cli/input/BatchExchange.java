package io.sketchbook.cli.input;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Passes filled batches from the reading thread to the handler's, and empty ones back. The same few
 * go round, so memory does not grow with the input.
 */
final class BatchExchange {
  private static final int BATCHES = 4;
  private static final int IDLE_MILLIS = 10;

  private final BlockingQueue<RawRecords> empty = new LinkedBlockingQueue<>();
  // An absent element marks the end of the input.
  private final BlockingQueue<Optional<RawRecords>> filled = new LinkedBlockingQueue<>();
  private final BatchHandler handler;
  private final AtomicLong keyless;

  /** The batches handed on that have or may have a bad record, which no later one may overtake. */
  private final AtomicInteger doubtful = new AtomicInteger();

  BatchExchange(BatchShape shape, ReadOptions options, AtomicLong keyless, BatchHandler handler) {
    this.keyless = keyless;
    this.handler = handler;
    for (int i = 0; i < BATCHES; i++) {
      empty.add(new RawRecords(new RecordBatch(shape, options)));
    }
  }

  RawRecords firstEmpty() {
    return empty.remove();
  }

  /** Takes a filled batch from the reading thread, and waits for an empty one to give it. */
  RawRecords swap(RawRecords full) throws InterruptedIOException {
    // Whichever thread is free finds the keys in raw records, and prepares the batch.
    full.isFinished = !filled.isEmpty();
    if (full.isFinished) {
      finish(full);
      if (full.hasFailed()) {
        doubtful.incrementAndGet();
      } else if (empty.isEmpty() && doubtful.get() == 0 && handler.handleOutOfTurn(full.batch)) {
        recycle(full);
        return full;
      }
    } else {
      doubtful.incrementAndGet();
    }
    filled.add(Optional.of(full));
    try {
      return empty.take();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  void endInput() {
    filled.add(Optional.empty());
  }

  /** Gives the handler each filled batch, on the caller's thread, until the input ends. */
  void handleAll() throws IOException, InterruptedException {
    for (Optional<RawRecords> next = take(); next.isPresent(); next = take()) {
      RawRecords records = next.get();
      if (!records.isFinished) {
        finish(records);
        if (!records.hasFailed()) {
          doubtful.decrementAndGet();
        }
      }
      handler.handle(records.batch);
      recycle(records);
      empty.add(records);
    }
  }

  static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }

  private void finish(RawRecords records) {
    records.extract();
    handler.prepare(records.batch);
  }

  /** Throws if the records that have just been handled were followed by a bad one. */
  private void recycle(RawRecords handled) {
    keyless.addAndGet(handled.batch.keyless());
    handled.throwIfFailed();
    handled.batch.clear();
  }

  private Optional<RawRecords> take() throws IOException, InterruptedException {
    do {
      Optional<RawRecords> next = filled.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
      if (next != null) {
        return next;
      }
    } while (handler.whileIdle());
    return filled.take();
  }
}
