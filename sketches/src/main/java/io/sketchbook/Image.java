package io.sketchbook;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a sketch as a file of its own would hold them, read while writers go on. Each word
 * is read whole, so the image has every add that returned before it was begun.
 */
final class Image implements AutoCloseable {
  static final int CHUNK_BYTES = 2 << 20;

  /** Takes the image piece by piece, in order. */
  interface Sink {
    void accept(long offset, ByteBuffer chunk) throws IOException;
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
  static @Nullable Image begin(Cells cells) throws IOException {
    cells.verify(); // A snapshot that no restore would take must not pass for a backup.
    SketchFile file = cells.file;
    long state = StateWord.ofCopy(file.state());
    ByteBuffer header = Header.encode(file.layout);
    header.putLong(
        Header.STATE_OFFSET,
        WriterMark.mayHaveLostAdds(file) ? StateWord.with(state, StateWord.LOST_ADDS) : state);
    cells.describeImage(header);
    // After the state was read, so that the length covers every stage that it counts.
    if (!file.isInStore()) {
      return null;
    }
    long length = cells.byteSize();
    return file.location.visit(false, opened -> new Image(opened.map(0, length), header, length));
  }

  long length() {
    return length;
  }

  void writeTo(Sink sink) throws IOException {
    ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(CHUNK_BYTES, length));
    chunk.order(LITTLE_ENDIAN).put(header.clear());
    for (long start = 0; start < length; start += CHUNK_BYTES) {
      long end = Math.min(start + CHUNK_BYTES, length);
      for (long offset = start + chunk.position(); offset < end; offset += Long.BYTES) {
        chunk.putLong(source.getPlain(offset));
      }
      sink.accept(start, chunk.flip());
      chunk.clear();
    }
  }

  @Override
  public void close() {
    source.close();
  }
}
