package io.sketchbook.cli;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.Chunk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agrona.collections.LongHashSet;

/**
 * The hashes of the lines that this run of {@code dedupe} has claimed, or is about to, and has not
 * printed yet. If the run dies, they become a debt, which the next run to meet those lines pays.
 *
 * <p>The file is locked while the run lives. A POSIX lock ends when its process closes any
 * descriptor of the file, so a run looks at the other journals before it makes its own, and never
 * opens that again. Nothing is synced: the page cache outlives a process.
 */
final class Journal implements Closeable {
  private final JournalDirectory directory;
  private final Path path;
  private final FileChannel file;
  private final LongHashSet owed;
  private final ByteBuffer hashes =
      ByteBuffer.allocateDirect(Chunk.CAPACITY * Long.BYTES).order(LITTLE_ENDIAN);
  private int length;

  private Journal(JournalDirectory directory, LongHashSet owed) throws IOException {
    this.directory = directory;
    this.owed = owed;
    path = directory.newJournalPath();
    file = FileChannel.open(path, CREATE_NEW, WRITE);
    file.lock();
  }

  static Journal open(SketchStore store, MembershipFilter filter) throws IOException {
    JournalDirectory directory = new JournalDirectory(store, filter.name());
    // A hash that the filter lacks was never claimed, or was claimed in a sketch that is gone.
    return directory.locked(
        () -> new Journal(directory, directory.collectDebts(filter::mightContainHash)));
  }

  /**
   * Makes the journal hold the keys whose verdict is true. Where those are some of what it holds, a
   * write that is cut short loses none of them, since each only moves towards the start.
   */
  void record(KeyBatch keys, boolean[] verdicts) throws IOException {
    hashes.clear();
    int end = 0;
    for (int i = 0; i < keys.size(); i++) {
      // Written on trial, since a branch on the verdict would often be mispredicted.
      hashes.putLong(end * Long.BYTES, keys.hash(i));
      end += verdicts[i] ? 1 : 0;
    }
    hashes.position(end * Long.BYTES);
    writeAt(0);
  }

  /** Takes over the keys that dead runs left unprinted, and sets their verdicts. */
  void takeOwed(KeyBatch keys, boolean[] verdicts) throws IOException {
    if (owesAnyOf(keys)) {
      directory.locked(() -> moveDebts(keys, verdicts));
    }
  }

  void clear() throws IOException {
    hashes.clear();
    writeAt(0);
  }

  /** Leaves the file behind if lines are unprinted. */
  @Override
  public void close() throws IOException {
    try (file) {
      if (file.size() == 0) {
        directory.locked(() -> Files.deleteIfExists(path));
      }
    }
  }

  private boolean owesAnyOf(KeyBatch keys) {
    for (int i = 0; i < keys.size() && !owed.isEmpty(); i++) {
      if (owed.contains(keys.hash(i))) {
        return true;
      }
    }
    return false;
  }

  /** Reads the debts anew, since a run beside this one may have taken some. */
  private int moveDebts(KeyBatch keys, boolean[] verdicts) throws IOException {
    LongHashSet debts = directory.readDebts();
    hashes.clear();
    for (int i = 0; i < keys.size(); i++) {
      long hash = keys.hash(i);
      if (owed.remove(hash) && debts.remove(hash)) {
        verdicts[i] = true;
        hashes.putLong(hash);
      }
    }
    writeAt(length);
    directory.writeDebts(debts);
    return debts.size();
  }

  /** Writes the buffer there, and ends the file after it. */
  private void writeAt(int offset) throws IOException {
    int end = offset + hashes.flip().limit();
    try {
      while (hashes.hasRemaining()) {
        file.write(hashes, (long) offset + hashes.position());
      }
      if (end < length) {
        file.truncate(end);
      }
    } catch (IOException e) {
      throw new IOException("cannot write " + path + ": " + e.getMessage(), e);
    }
    length = end;
  }
}
