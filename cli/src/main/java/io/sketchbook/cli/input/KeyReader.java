package io.sketchbook.cli.input;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.agrona.LangUtil;

/**
 * Reads, splits and hashes the input on a thread of its own, while the caller works on the sketch.
 */
public final class KeyReader {
  private KeyReader() {}

  /**
   * Gives the handler every batch of the input, in order unless it takes some out of turn. Bad
   * input is thrown only after the handler has had all the records before it.
   */
  public static void readAll(InputFiles input, BatchShape shape, BatchHandler handler)
      throws IOException {
    BatchExchange exchange = new BatchExchange(shape, input.options, input.keyless, handler);
    RecordBatcher batcher = new RecordBatcher(shape.retained(), exchange);
    FutureTask<Boolean> reading =
        new FutureTask<>(() -> read(input, batcher)) {
          @Override
          protected void done() {
            exchange.endInput();
          }
        };
    Thread thread = new Thread(reading, "sketchbook-input");
    // Nothing can wake a thread that waits for standard input.
    thread.setDaemon(true);
    thread.start();
    try {
      exchange.handleAll();
      reading.get();
    } catch (InterruptedException e) {
      throw BatchExchange.interrupted();
    } catch (ExecutionException e) {
      LangUtil.rethrowUnchecked(e.getCause());
    } finally {
      reading.cancel(true);
    }
  }

  private static boolean read(InputFiles input, RecordBatcher batcher) throws IOException {
    try {
      input.readInto(batcher);
      return true;
    } finally {
      batcher.flush();
    }
  }
}
