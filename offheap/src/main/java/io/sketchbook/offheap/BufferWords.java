package io.sketchbook.offheap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Words in {@link MappedByteBuffer}s, for Java 17 to 21. Those versions have no other way than
 * {@code Unsafe} to unmap a buffer without a collection. Unmapping under a running call would kill
 * the JVM, so every call on shared words needs a {@link Pin}.
 */
final class BufferWords extends Words {
  /** A buffer holds less than 2 GiB, so a longer range is mapped in pieces of 1 GiB. */
  private static final int PIECE_SHIFT = 30;

  private final List<MappedByteBuffer> pieces = new ArrayList<>();

  /** For each piece, the address to which an offset in the whole range is added. */
  private final long[] origins;

  /** The origin of the only piece, or 0 if there are several. */
  private final long origin;

  private long readableWords;
  private long writableWords;

  private BufferWords(Path path, FileChannel channel, MapMode mode, long offset, long length)
      throws IOException {
    super(path, length);
    long pieceBytes = length <= Integer.MAX_VALUE ? length : 1L << PIECE_SHIFT;
    origins = new long[(int) ((length - 1) / pieceBytes) + 1];
    try {
      for (int i = 0; i < origins.length; i++) {
        long start = i * pieceBytes;
        pieces.add(channel.map(mode, offset + start, Math.min(pieceBytes, length - start)));
        origins[i] = RawMemory.addressOf(pieces.get(i)) - start;
      }
    } catch (IOException e) {
      close();
      throw e;
    }
    origin = origins.length == 1 ? origins[0] : 0;
    readableWords = length / Long.BYTES;
    writableWords = mode == MapMode.READ_WRITE ? readableWords : 0;
  }

  /** Returns the supertype, so that verifying a caller does not load this class. */
  static Words map(Path path, FileChannel channel, MapMode mode, long offset, long length)
      throws IOException {
    return new BufferWords(path, channel, mode, offset, length);
  }

  @Override
  public long getPlain(long offset) {
    return RawMemory.get(address(offset, readableWords));
  }

  @Override
  public long getVolatile(long offset) {
    return RawMemory.getVolatile(address(offset, readableWords));
  }

  @Override
  public void setPlain(long offset, long value) {
    RawMemory.set(address(offset, writableWords), value);
  }

  @Override
  public boolean compareAndSet(long offset, long expected, long value) {
    return RawMemory.compareAndSet(address(offset, writableWords), expected, value);
  }

  @Override
  public long getAndAdd(long offset, long delta) {
    return RawMemory.getAndAdd(address(offset, writableWords), delta);
  }

  @Override
  public void close() {
    readableWords = 0;
    writableWords = 0;
    pieces.forEach(RawMemory::unmap);
    pieces.clear();
  }

  @Override
  void force() throws IOException {
    try {
      pieces.forEach(MappedByteBuffer::force);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  int mappingCount() {
    return origins.length;
  }

  private long address(long offset, long words) {
    // The rotation turns a negative or misaligned offset into one that is negative or too large.
    long index = Long.rotateRight(offset, 3);
    if (index < 0 || index >= words) {
      throw refusal(offset, words);
    }
    return (origin != 0 ? origin : origins[(int) (offset >>> PIECE_SHIFT)]) + offset;
  }

  private RuntimeException refusal(long offset, long words) {
    if (readableWords == 0) {
      return new UnmappedException();
    }
    return words == 0
        ? readOnly()
        : new IndexOutOfBoundsException(
            "no word at offset " + offset + " of " + byteSize() + " bytes");
  }
}
