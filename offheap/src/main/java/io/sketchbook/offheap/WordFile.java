package io.sketchbook.offheap;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * An open file, for one thread and a short time: its mappings outlive it, so a sketch in use holds
 * no descriptor. An interrupt fails no call, and stays set for the caller.
 */
public final class WordFile implements AutoCloseable {
  /** Whole, aligned writes of this size let ext4 and XFS cache, and map, the file as huge pages. */
  private static final int WRITE_SIZE = 2 << 20;

  private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(WRITE_SIZE).asReadOnlyBuffer();

  /** Work on a mapping that ends with it. */
  public interface WordsAction {
    void accept(Words words) throws IOException;
  }

  private interface Operation<T> {
    T on(FileChannel channel) throws IOException;
  }

  private final Path path;
  private final boolean writable;
  private final Mapping mapping;
  private final long identity;
  private FileChannel channel;

  WordFile(Path path, boolean writable, Mapping mapping) throws IOException {
    this.path = path;
    this.writable = writable;
    this.mapping = mapping;
    identity = identityOf(path);
    channel = openChannel();
  }

  /**
   * Opens a file that exists.
   *
   * @throws NoSuchFileException if there is none, or it gave way to another while being opened
   */
  public static WordFile open(Path path, boolean writable) throws IOException {
    return new WordFile(path, writable, Mapping.chosen());
  }

  /** Throws an {@link IllegalStateException} that gives the remedy if this JVM cannot map files. */
  public static void requireMappable() {
    Mapping.chosen();
  }

  /** Returns the inode number, which no other file can take while this one is open or mapped. */
  public static long identityOf(Path path) throws IOException {
    return (Long) Files.getAttribute(path, "unix:ino");
  }

  /** Returns once the content of a file, or the entries of a directory, are on the disk. */
  public static void sync(Path path) throws IOException {
    try (WordFile file = open(path, false)) {
      file.sync();
    }
  }

  /** Returns once all that any process wrote to the file, through a mapping too, is on the disk. */
  public void sync() throws IOException {
    run(
        channel -> {
          channel.force(true);
          return channel;
        });
  }

  public Path path() {
    return path;
  }

  public long identity() {
    return identity;
  }

  public long length() throws IOException {
    return run(FileChannel::size);
  }

  /** Fills the buffer from this offset on, or as much of it as the file has. */
  public void read(long offset, ByteBuffer target) throws IOException {
    long origin = offset - target.position();
    int read = 0;
    while (read >= 0 && target.hasRemaining()) {
      read = run(channel -> channel.read(target, origin + target.position()));
    }
  }

  public void write(long offset, ByteBuffer source) throws IOException {
    long origin = offset - source.position();
    while (source.hasRemaining()) {
      run(channel -> channel.write(source, origin + source.position()));
    }
  }

  /**
   * Keeps the first {@code kept} bytes and appends zeros up to {@code length}, or on failure
   * nothing. Every block is written, because a hole on a full disk would fault later, in a store
   * instruction. The caller keeps other growers out, and nobody may have mapped past {@code kept}.
   */
  public void grow(long kept, long length) throws IOException {
    run(channel -> channel.truncate(kept));
    requireSpace(length - kept);
    try {
      for (long offset = kept; offset < length; ) {
        int size = (int) Math.min(WRITE_SIZE - offset % WRITE_SIZE, length - offset);
        write(offset, ZEROS.slice(0, size));
        offset += size;
      }
    } catch (IOException e) {
      run(channel -> channel.truncate(kept));
      throw e;
    }
  }

  /** Fails at once, rather than after filling the disk, if this many more bytes cannot fit. */
  public void requireSpace(long bytes) throws IOException {
    long usable = path.toFile().getUsableSpace();
    if (bytes > usable) {
      throw FileErrors.noSpace(bytes, usable);
    }
  }

  /** Maps a range that lies inside the file. Both numbers are multiples of 8. */
  public Words map(long offset, long length) throws IOException {
    if (offset < 0 || length <= 0 || (offset | length) % 8 != 0 || length > length() - offset) {
      throw new IOException("cannot map " + length + " bytes at " + offset + " of " + length());
    }
    MapMode mode = writable ? MapMode.READ_WRITE : MapMode.READ_ONLY;
    return run(channel -> mapping.map(path, channel, mode, offset, length));
  }

  /** Maps a range for one action on this thread, and unmaps it straight after. */
  public void mapBriefly(long offset, long length, WordsAction action) throws IOException {
    Words words = map(offset, length);
    try {
      action.accept(words);
    } finally {
      words.unmap();
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private FileChannel openChannel() throws IOException {
    FileChannel opened = writable ? FileChannel.open(path, READ, WRITE) : FileChannel.open(path);
    try {
      if (identityOf(path) != identity) {
        throw new NoSuchFileException(path.toString());
      }
      return opened;
    } catch (IOException e) {
      opened.close();
      throw e;
    }
  }

  /** An interrupt closes a channel, so the operation may run again on a new one. */
  private <T> T run(Operation<T> operation) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return operation.on(channel);
        } catch (ClosedByInterruptException e) {
          interrupted |= Thread.interrupted();
          channel = openChannel();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
