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
 * no descriptor. An interrupt stays set for the caller, and fails no call unless the file has lost
 * its path meanwhile: then the call throws {@link NoSuchFileException}.
 */
public final class WordFile implements AutoCloseable {
  static final int PAGE_BYTES = 4096;

  /**
   * Linux caches a file in units as large as the writes that made it, and writes a unit back whole
   * if one bit of it changes. Larger units would multiply the write-back of a quiet sketch.
   */
  private static final int WRITE_SIZE = 64 << 10;

  private static final int HUGE_PAGE_BYTES = 2 << 20;

  private static final int MIN_HOLE_PROBES = 16;
  private static final int MAX_HOLE_PROBES = 1024;

  private static final ByteBuffer ZEROS =
      ByteBuffer.allocateDirect(HUGE_PAGE_BYTES).asReadOnlyBuffer();

  private final Path path;
  private final boolean writable;
  private final Mapping mapping;
  private final long inode;
  private FileChannel channel;
  private int writeSize = WRITE_SIZE;

  WordFile(Path path, boolean writable, Mapping mapping) throws IOException {
    this.path = path;
    this.writable = writable;
    this.mapping = mapping;
    inode = inodeOf(path);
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
  public static long inodeOf(Path path) throws IOException {
    return (Long) Files.getAttribute(path, "unix:ino");
  }

  /** Returns once the content of a file, or the entries of a directory, are on the disk. */
  public static void sync(Path path) throws IOException {
    try (WordFile file = open(path, false)) {
      file.sync();
    }
  }

  /** Returns once all that any process wrote to the file is on the disk. */
  public void sync() throws IOException {
    run(
        channel -> {
          channel.force(true);
          return channel;
        });
  }

  /** Returns once a range of a file that is open for writing is on the disk, with its length. */
  public void sync(long offset, long length) throws IOException {
    try (Words range = map(offset, length)) {
      range.force();
    }
  }

  /** Sets whether to write in pieces that ext4 and XFS cache, and map, as huge pages. */
  public void writeHugePages(boolean huge) {
    writeSize = huge ? HUGE_PAGE_BYTES : WRITE_SIZE;
  }

  public Path path() {
    return path;
  }

  /** Returns the inode number that the path had just before and after the file was opened. */
  public long inode() {
    return inode;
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
      long position = origin + source.position();
      int size = (int) Math.min(writeSize - position % writeSize, source.remaining());
      int written = run(channel -> channel.write(source.slice(source.position(), size), position));
      source.position(source.position() + written);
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
      // The length comes first, since a tmpfs gives huge pages only within it.
      writeZeros(Math.max(kept, length - 1), length);
      writeZeros(kept, length);
    } catch (IOException e) {
      if (channel.isOpen()) {
        run(channel -> channel.truncate(kept));
      }
      throw e;
    }
  }

  /** Fails at once, rather than after filling the disk, if this many more bytes cannot fit. */
  public void requireSpace(long bytes) throws IOException {
    long usable = usableSpace();
    if (bytes > usable) {
      throw FileErrors.noSpace(bytes, usable);
    }
  }

  /** Returns the free bytes of the file system. */
  public long usableSpace() {
    return LocalFileSystems.hasSizeLimit(path) ? path.toFile().getUsableSpace() : Long.MAX_VALUE;
  }

  /**
   * Writes every page that holds only zeros, and so may be a hole. A full disk thus fails here, and
   * not in a store instruction. If a sample shows that the holes cannot fit, this fails before it
   * has taken the space. Nobody else may be writing to the file.
   */
  public void fillHoles() throws IOException {
    if (usableSpace() < length()) {
      requireSpace(estimateHoleBytes());
    }
    ByteBuffer block = ByteBuffer.allocate(WRITE_SIZE);
    for (long offset = 0, length = length(); offset < length; offset += WRITE_SIZE) {
      read(offset, block.clear());
      for (int page = 0; page < block.position(); page += PAGE_BYTES) {
        int size = Math.min(PAGE_BYTES, block.position() - page);
        if (isZeros(block.slice(page, size))) {
          writeZeros(offset + page, offset + page + size);
        }
      }
    }
  }

  /** Maps a range that lies inside the file, for this thread. Both numbers are multiples of 8. */
  public Words map(long offset, long length) throws IOException {
    return map(offset, length, false);
  }

  Words map(long offset, long length, boolean shared) throws IOException {
    if (offset < 0 || length <= 0 || (offset | length) % 8 != 0 || length > length() - offset) {
      throw new IOException("cannot map " + length + " bytes at " + offset + " of " + length());
    }
    MapMode mode = writable ? MapMode.READ_WRITE : MapMode.READ_ONLY;
    return run(channel -> mapping.map(path, channel, mode, offset, length, shared));
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  public void writeZeros(long from, long to) throws IOException {
    for (long offset = from; offset < to; ) {
      int size = (int) Math.min(writeSize - offset % writeSize, to - offset);
      write(offset, ZEROS.slice(0, size));
      offset += size;
    }
  }

  /**
   * Java cannot ask where a file's holes are, and a page of zeros need not be one. So this rewrites
   * evenly spaced pages of zeros, and counts those that cost space. The probes take at most a
   * sixteenth of the free space, unless that is under {@link #MIN_HOLE_PROBES} pages.
   */
  private long estimateHoleBytes() throws IOException {
    long pages = length() / PAGE_BYTES;
    long affordable = Math.max(MIN_HOLE_PROBES, usableSpace() / PAGE_BYTES / 16);
    long probes = Math.min(pages, Math.min(affordable, MAX_HOLE_PROBES));
    ByteBuffer page = ByteBuffer.allocate(PAGE_BYTES);
    long holeBytes = 0;
    for (long probe = 0; probe < probes; probe++) {
      long offset = (2 * probe + 1) * pages / (2 * probes) * PAGE_BYTES;
      read(offset, page.clear());
      if (isZeros(page.flip())) {
        long free = usableSpace();
        writeZeros(offset, offset + PAGE_BYTES);
        holeBytes += usableSpace() < free ? (pages - probes) * PAGE_BYTES / probes : 0;
      }
    }
    return holeBytes;
  }

  private static boolean isZeros(ByteBuffer bytes) {
    return bytes.equals(ZEROS.slice(0, bytes.remaining()));
  }

  private FileChannel openChannel() throws IOException {
    FileChannel opened = writable ? FileChannel.open(path, READ, WRITE) : FileChannel.open(path);
    try {
      if (inodeOf(path) != inode) {
        throw new NoSuchFileException(path.toString());
      }
      return opened;
    } catch (IOException e) {
      opened.close();
      throw e;
    }
  }

  /** An interrupt closes a channel, so the operation may run again on a new one. */
  private <T> T run(IoFunction<FileChannel, T> operation) throws IOException {
    return Interrupts.despite(
        () -> {
          try {
            return operation.apply(channel);
          } catch (ClosedByInterruptException e) {
            channel = openChannel();
            throw e;
          }
        });
  }
}
