package io.sketchbook.cli.input;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Passes filled batches from the reading thread to the handler's, and empty ones back. The same few
 * go round, so memory does not grow with the input.
 */
final class BatchExchange {
  private static final int BATCHES = 4;
  private static final int IDLE_MILLIS = 10;

  private final BlockingQueue<RecordBatch> empty = new LinkedBlockingQueue<>();
  // An absent element marks the end of the input.
  private final BlockingQueue<Optional<RecordBatch>> filled = new LinkedBlockingQueue<>();
  private final BatchHandler handler;

  BatchExchange(BatchShape shape, BatchHandler handler) {
    this.handler = handler;
    for (int i = 0; i < BATCHES; i++) {
      empty.add(new RecordBatch(shape));
    }
  }

  RecordBatch firstEmpty() {
    return empty.remove();
  }

  /** Takes a filled batch from the reading thread, and waits for an empty one to give it. */
  RecordBatch swap(RecordBatch full) throws InterruptedIOException {
    handler.prepare(full);
    if (empty.isEmpty() && handler.handleOutOfTurn(full)) {
      full.clear();
      return full;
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
    for (Optional<RecordBatch> next = take(); next.isPresent(); next = take()) {
      RecordBatch batch = next.get();
      handler.handle(batch);
      batch.clear();
      empty.add(batch);
    }
  }

  static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }

  private Optional<RecordBatch> take() throws IOException, InterruptedException {
    do {
      Optional<RecordBatch> next = filled.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
      if (next != null) {
        return next;
      }
    } while (handler.whileIdle());
    return filled.take();
  }
}
