package io.sketchbook.cli.input;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads, splits and hashes on a thread of its own, while the caller works on the sketch. A few
 * chunks go round between the two, so memory does not grow with the input.
 */
public final class KeyReader implements AutoCloseable {
  /** Work for the time in which no input comes. */
  public interface IdleWork {
    /** Says whether more is left. */
    boolean run() throws IOException;
  }

  private static final int CHUNKS = 4;
  private static final int IDLE_MILLIS = 10;

  private final BlockingQueue<Chunk> spare = new LinkedBlockingQueue<>();
  // An empty element marks the end.
  private final BlockingQueue<Optional<Chunk>> filled = new LinkedBlockingQueue<>();
  private final Consumer<Chunk> prepare;
  private final FutureTask<Boolean> reading;
  private @Nullable Chunk lent;

  /**
   * Starts to read.
   *
   * @param prepare work on each chunk that the reading thread takes over from the caller
   */
  public KeyReader(
      InputFiles input,
      KeyForm form,
      Kept kept,
      IntFunction<KeyBatch> newBatch,
      Consumer<Chunk> prepare) {
    this.prepare = prepare;
    for (int i = 0; i < CHUNKS; i++) {
      spare.add(new Chunk(newBatch.apply(Chunk.CAPACITY), form));
    }
    ChunkWriter chunks = new ChunkWriter(kept, spare.remove(), this::swap);
    reading =
        new FutureTask<>(() -> read(input, chunks)) {
          @Override
          protected void done() {
            filled.add(Optional.empty());
          }
        };
    Thread thread = new Thread(reading, "sketchbook-input");
    // Nothing can wake a thread that waits for standard input.
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Returns the next chunk, which is valid until the next call, or null at the end. Bad input is
   * thrown only after all the records before it.
   */
  public @Nullable Chunk next(IdleWork idle) throws IOException {
    if (lent != null) {
      lent.clear();
      spare.add(lent);
    }
    try {
      lent = take(idle).orElse(null);
      if (lent == null) {
        reading.get();
      }
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException e) {
      LangUtil.rethrowUnchecked(e.getCause());
    }
    return lent;
  }

  @Override
  public void close() {
    reading.cancel(true);
  }

  private Optional<Chunk> take(IdleWork idle) throws IOException, InterruptedException {
    do {
      Optional<Chunk> next = filled.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS);
      if (next != null) {
        return next;
      }
    } while (idle.run());
    return filled.take();
  }

  private static boolean read(InputFiles input, ChunkWriter chunks) throws IOException {
    try {
      input.readInto(chunks);
      return true;
    } finally {
      chunks.flush();
    }
  }

  private Chunk swap(Chunk full) throws InterruptedIOException {
    prepare.accept(full);
    filled.add(Optional.of(full));
    try {
      return spare.take();
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  private static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }
}
