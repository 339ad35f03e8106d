package io.sketchbook.cli.dedupe;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sketchbook.KeyBatch;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.output.Records;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The hashes of the lines that this run of {@code dedupe} answers for: first those that it has
 * printed and that are not yet delivered, then those of the batch in hand. If the run dies, they
 * become owed, and the next run to meet those lines prints them.
 *
 * <p>A hash only ever moves towards the start of the file, so a write that a kill cuts short loses
 * none. The file is locked while the run lives. Nothing is synced: the page cache outlives a
 * process.
 */
final class Journal implements Closeable {
  private final Path path;
  private final FileChannel file;
  private ByteBuffer hashes = allocate(2 * RecordBatch.CAPACITY);
  // For each printed line, the bytes of output up to its end.
  private long[] ends = new long[2 * RecordBatch.CAPACITY];
  private int printed;
  private int size;

  Journal(Path path) throws IOException {
    this.path = path;
    file = FileChannel.open(path, CREATE_NEW, WRITE);
    file.lock();
  }

  /**
   * Journals the keys whose verdict is true, as those of the batch in hand. Later calls for a batch
   * can only drop keys.
   */
  void hold(KeyBatch keys, boolean[] verdicts) throws IOException {
    makeRoom(printed + keys.size());
    int end = printed;
    for (int i = 0; i < keys.size(); i++) {
      // Each hash is written before it is known to be wanted, since a branch on the verdict would
      // often be mispredicted.
      hashes.putLong(end * Long.BYTES, keys.hash(i));
      end += verdicts[i] ? 1 : 0;
    }
    if (end != size) {
      save(printed, end);
    }
  }

  /** Notes that the keys in hand are the last of these records, which follow that many bytes. */
  void notePrinting(Records records, long written) {
    for (int i = printed; i < size; i++) {
      ends[i] = written + records.ends()[records.count() - size + i];
    }
    printed = size;
  }

  /** Forgets the lines that lie wholly within the delivered bytes. */
  void release(long delivered) throws IOException {
    int found = Arrays.binarySearch(ends, 0, printed, delivered);
    int released = found >= 0 ? found + 1 : -found - 1;
    if (released > 0) {
      printed -= released;
      System.arraycopy(ends, released, ends, 0, printed);
      hashes.put(0, hashes, released * Long.BYTES, (size - released) * Long.BYTES);
      save(0, size - released);
    }
  }

  boolean isEmpty() {
    return size == 0;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void makeRoom(int count) {
    if (count > ends.length) {
      ends = Arrays.copyOf(ends, 2 * count);
      hashes = allocate(2 * count).put(0, hashes, 0, size * Long.BYTES);
    }
  }

  /** Writes the hashes in a range, and ends the file after them. */
  private void save(int from, int to) throws IOException {
    int former = size;
    size = to;
    ByteBuffer bytes = hashes.slice(0, to * Long.BYTES).position(from * Long.BYTES);
    try {
      while (bytes.hasRemaining()) {
        file.write(bytes, bytes.position());
      }
      if (to < former) {
        file.truncate((long) to * Long.BYTES);
      }
    } catch (IOException e) {
      throw new IOException("cannot write " + path + ": " + e.getMessage(), e);
    }
  }

  private static ByteBuffer allocate(int count) {
    return ByteBuffer.allocateDirect(count * Long.BYTES).order(LITTLE_ENDIAN);
  }
}
