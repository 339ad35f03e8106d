package io.sketchbook.internal.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.file.WriterMark;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a sketch as a file of its own would hold them, read while writers go on. Each word
 * is read whole, so the image has every add that returned before it was begun.
 */
final class Image implements AutoCloseable {
  static final int BLOCK_BYTES = 2 << 20;

  /** Takes the image piece by piece, in order. */
  interface Sink {
    void accept(long offset, ByteBuffer block) throws IOException;
  }

  private final Words source;
  private final ByteBuffer header;
  private final long length;

  private Image(Words source, ByteBuffer header, long length) {
    this.source = source;
    this.header = header;
    this.length = length;
  }

  /** Begins an image, or returns null if the sketch has just been deleted or replaced. */
  static @Nullable Image begin(Kernel kernel) throws IOException {
    kernel.verify(); // A snapshot that no restore would take must not pass for a backup.
    SketchFile file = SketchFile.of(kernel);
    long state = StateWord.ofCopy(file.state());
    ByteBuffer header = Header.encode(kernel.presentLayout());
    header.putLong(
        Header.STATE_OFFSET,
        WriterMark.mayHaveLostAdds(file) ? StateWord.with(state, StateWord.LOST_ADDS) : state);
    kernel.describeImage(header);
    // After the state was read, so that the length covers every extent that it counts.
    if (!file.isLive()) {
      return null;
    }
    long length = kernel.byteSize();
    return file.location.visit(false, opened -> new Image(opened.map(0, length), header, length));
  }

  long length() {
    return length;
  }

  void writeTo(Sink sink) throws IOException {
    ByteBuffer block = ByteBuffer.allocate((int) Math.min(BLOCK_BYTES, length));
    block.order(LITTLE_ENDIAN).put(header.clear());
    for (long start = 0; start < length; start += BLOCK_BYTES) {
      long end = Math.min(start + BLOCK_BYTES, length);
      for (long offset = start + block.position(); offset < end; offset += Long.BYTES) {
        block.putLong(source.getPlain(offset));
      }
      sink.accept(start, block.flip());
      block.clear();
    }
  }

  @Override
  public void close() {
    source.close();
  }
}
