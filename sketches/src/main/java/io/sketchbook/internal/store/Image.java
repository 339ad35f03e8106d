package io.sketchbook.internal.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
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

  private final Kernel.Copy source;
  private final ByteBuffer header;
  private final long length;
  private final Runnable release;

  private Image(Kernel.Copy source, ByteBuffer header, long length, Runnable release) {
    this.source = source;
    this.header = header;
    this.length = length;
    this.release = release;
  }

  /**
   * Begins an image, or returns null if the sketch has just been deleted or replaced. The kernel
   * must stay mapped until the image is closed.
   */
  static @Nullable Image begin(Kernel kernel) throws IOException {
    kernel.verify(); // A snapshot that no restore would take must not pass for a backup.
    SketchFile file = SketchFile.of(kernel);
    boolean lostAdds = file.mayHaveLostAdds(); // First, since a dismissal may come.
    long state = StateWord.ofCopy(file.state());
    Optional<Kernel.Copy> copy = kernel.copy();
    Layout layout = copy.isPresent() ? copy.get().layout() : kernel.presentLayout();
    ByteBuffer header = Header.encode(layout);
    header.putLong(Header.STATE_OFFSET, lostAdds ? StateWord.afterPowerLoss(state, layout) : state);
    kernel.describeImage(header);
    // After the state was read, so that the length covers every extent that it counts.
    if (!file.isLive()) {
      return null;
    }
    if (copy.isPresent()) {
      return new Image(copy.get(), header, layout.byteSize(), () -> {});
    }
    long length = kernel.byteSize();
    Words words = file.location.visit(false, opened -> opened.map(0, length));
    return words == null
        ? null
        : new Image(new AsItLies(layout, words), header, length, words::close);
  }

  long length() {
    return length;
  }

  void writeTo(Sink sink) throws IOException {
    ByteBuffer block = ByteBuffer.allocate((int) Math.min(BLOCK_BYTES, length));
    block.order(LITTLE_ENDIAN).put(header.clear());
    for (long start = 0; start < length; start += BLOCK_BYTES) {
      block.limit((int) Math.min(BLOCK_BYTES, length - start));
      source.read(start + block.position(), block);
      sink.accept(start, block.flip());
      block.clear();
    }
  }

  @Override
  public void close() {
    release.run();
  }

  private record AsItLies(Layout layout, Words words) implements Kernel.Copy {
    @Override
    public void read(long offset, ByteBuffer block) {
      for (long next = offset; block.hasRemaining(); next += Long.BYTES) {
        block.putLong(words.getPlain(next));
      }
    }
  }
}
