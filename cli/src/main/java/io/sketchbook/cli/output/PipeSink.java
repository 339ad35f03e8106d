package io.sketchbook.cli.output;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps records whole in a pipe that has other writers, and follows how far its reader has come.
 *
 * <p>A write of up to {@code PIPE_BUF} bytes goes in whole or not at all. A longer one is cut only
 * where it has to wait for room, so a longer record waits for an empty pipe first. One that exceeds
 * even the pipe is kept whole by the turn alone; if a kill cuts it, the next writer ends its line.
 */
@SuppressWarnings("try") // A turn is only held.
final class PipeSink extends RecordSink {
  private static final int PIPE_BUF = System.getProperty("os.name").equals("Linux") ? 4096 : 512;
  private static final int PIPE_CAPACITY = 1 << 16;

  private final Destination destination;
  private final @Nullable PipeWatch watch;
  private long delivered;

  /** If the watch is null, the sink takes whatever it has written as read. */
  PipeSink(StandardOutput out, Destination destination, @Nullable PipeWatch watch) {
    super(out);
    this.destination = destination;
    this.watch = watch;
  }

  @Override
  public void write(Records records) throws IOException {
    if (records.count() == 0) {
      return;
    }
    try (Closeable turn = destination.takeTurn()) {
      if (destination.isMarked()) {
        endLine();
        destination.setMarked(false);
      }
      for (int next = 0; next < records.count(); ) {
        next = writePiece(records, next);
      }
    }
  }

  @Override
  public long delivered() throws IOException {
    // Some of the unread bytes may be other writers', which errs on the safe side.
    delivered = Math.max(delivered, written() - (watch == null ? 0 : watch.unread()));
    return delivered;
  }

  @Override
  public void requireDeliverable() throws IOException {
    if (watch != null && !watch.hasReader() && delivered() < written()) {
      throw new StandardOutput.ClosedException();
    }
  }

  @Override
  public void awaitDelivery() throws IOException {
    if (delivered() < written()) {
      // The turn keeps other runs from filling the pipe again.
      try (Closeable turn = destination.takeTurn()) {
        awaitReader();
      }
    }
  }

  /** Writes the records from this one on that can go in at once, and returns the next. */
  private int writePiece(Records records, int from) throws IOException {
    int to = records.countWithin(records.start(from) + PIPE_BUF);
    if (to == from) {
      awaitReader();
      to = records.countWithin(records.start(from) + PIPE_CAPACITY);
    }
    if (to > from) {
      write(records, from, to);
      return to;
    }
    destination.setMarked(true);
    write(records, from, from + 1);
    destination.setMarked(false);
    return from + 1;
  }

  private void awaitReader() throws IOException {
    if (watch != null) {
      watch.awaitReader();
    }
    delivered = written();
  }
}
