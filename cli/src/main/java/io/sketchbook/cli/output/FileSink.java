package io.sketchbook.cli.output;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.sketchbook.offheap.LocalFileSystems;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Keeps half records out of a regular file. A run whose disk fills up takes its half record back.
 * One that is killed in a write leaves the file marked, and the next writer takes it back.
 */
final class FileSink extends RecordSink {
  /** A kill stops a write only between pages, and every size of page is a multiple of this. */
  private static final int PAGE_BYTES = 4096;

  private final Destination destination;
  private final FileChannel file;
  private final Semaphore writing = new Semaphore(1, /* fair= */ true);
  private final boolean isLocal = isLocal();
  // Standard output cannot be read. This stays open, since closing it would drop the lock.
  private final @Nullable FileChannel reader = openReader();
  private boolean startsOnFreshLines;

  FileSink(StandardOutput out, Destination destination) {
    super(out);
    this.destination = destination;
    file = destination.channel;
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopWriting, "sketchbook-output"));
  }

  @Override
  public void startOnFreshLines() {
    startsOnFreshLines = true;
  }

  @Override
  public void write(Records records) throws IOException {
    if (records.count() == 0 && !destination.isMarked()) {
      return;
    }
    writing.acquireUninterruptibly();
    try {
      if (isLocal) {
        appendInTurn(records);
      } else {
        // Over a network, each lock and mark would cost a flush and a round trip.
        finishLastLine(/* wasCut= */ false);
        append(records);
      }
    } finally {
      writing.release();
    }
  }

  @SuppressWarnings("try") // The turn is only held.
  private void appendInTurn(Records records) throws IOException {
    try (Closeable turn = destination.takeTurn()) {
      finishLastLine(destination.setMarked(true));
      try {
        append(records);
      } finally {
        destination.setMarked(false);
      }
    }
  }

  private void append(Records records) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(records.text(), 0, records.length());
    try {
      while (bytes.hasRemaining()) {
        file.write(bytes);
      }
      countWritten(records.length());
    } catch (IOException e) {
      int whole = records.start(records.countWithin(bytes.position()));
      countWritten(whole);
      if (whole < bytes.position() && file.position() == file.size()) {
        file.truncate(file.size() - (bytes.position() - whole));
      }
      throw StandardOutput.failure(e);
    }
  }

  /**
   * Removes a last line that a kill has cut short. Any other unfinished line is the user's, and
   * gets a newline.
   */
  private void finishLastLine(boolean wasCut) throws IOException {
    if (reader == null || !(wasCut || startsOnFreshLines)) {
      return;
    }
    long size = file.size();
    if (startOfLastLine(reader, size, size - 1) == size || file.position() != size) {
      return;
    }
    if (wasCut && size % PAGE_BYTES == 0) {
      file.truncate(startOfLastLine(reader, size, 0));
    } else {
      endLine();
    }
  }

  /** Returns the offset after the last newline of a file, or the floor if there is none above. */
  private long startOfLastLine(FileChannel reader, long size, long floor) throws IOException {
    long end = size;
    while (end > Math.max(0, floor)) {
      ByteBuffer block = ByteBuffer.allocate((int) Math.min(PAGE_BYTES, end - floor));
      end -= block.capacity();
      for (int at = reader.read(block, end) - 1; at >= 0; at--) {
        if (block.get(at) == terminator()) {
          return end + at + 1;
        }
      }
    }
    return end;
  }

  /** Lets a write end before Ctrl-C or SIGTERM ends the JVM, which would cut it as a kill does. */
  private void stopWriting() {
    try {
      boolean unused = writing.tryAcquire(1, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean isLocal() {
    try {
      LocalFileSystems.require(Destination.PATH);
      return true;
    } catch (IOException networked) {
      return false;
    }
  }

  private static @Nullable FileChannel openReader() {
    try {
      return FileChannel.open(Destination.PATH);
    } catch (IOException writeOnly) {
      return null;
    }
  }
}
