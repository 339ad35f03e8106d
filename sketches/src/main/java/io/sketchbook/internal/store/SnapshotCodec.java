package io.sketchbook.internal.store;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.sketchbook.Verification;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.SnapshotHeader;
import io.sketchbook.format.internal.StateWord;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes an image as a snapshot, and reads one back, with a block of it in memory at a time. */
public final class SnapshotCodec {
  private final InputStream in;
  private final Object source;

  /** The length of the image that follows. */
  final long length;

  /** Reads as far as the image. */
  SnapshotCodec(InputStream in, Object source) throws IOException {
    this.in = in;
    this.source = source;
    length = SnapshotHeader.decode(readUpTo(in, SnapshotHeader.LENGTH), source);
  }

  /** Checks every byte of a snapshot, which an error calls the source. */
  public static Verification verify(InputStream in, Object source) throws IOException {
    return new SnapshotCodec(in, source).readImage((offset, block) -> {});
  }

  static void write(Image image, OutputStream out) throws IOException {
    HashStream64 checksum = Hashing.xxh3_64().hashStream();
    out.write(SnapshotHeader.encode(image.length()));
    image.writeTo(
        (offset, block) -> {
          checksum.putBytes(block.array(), block.arrayOffset(), block.limit());
          out.write(block.array(), block.arrayOffset(), block.limit());
        });
    out.write(trailer(checksum));
    out.flush();
  }

  /** Hands on the image, which can be trusted only once this has returned. */
  Verification readImage(Image.Sink sink) throws IOException {
    HashStream64 checksum = Hashing.xxh3_64().hashStream();
    ByteBuffer header = Header.allocate();
    byte[] block = new byte[(int) Math.min(Image.BLOCK_BYTES, length)];
    for (long offset = 0; offset < length; offset += block.length) {
      int size = (int) Math.min(block.length, length - offset);
      if (in.readNBytes(block, 0, size) < size) {
        throw SnapshotHeader.damaged(source, "it is cut short");
      }
      if (offset == 0) {
        header.put(block, 0, Header.LENGTH);
      }
      checksum.putBytes(block, 0, size);
      sink.accept(offset, ByteBuffer.wrap(block, 0, size));
    }
    if (!Arrays.equals(readUpTo(in, Long.BYTES), trailer(checksum))) {
      throw SnapshotHeader.damaged(source, "it does not match its checksum");
    }
    if (in.read() >= 0) {
      throw SnapshotHeader.damaged(source, "it has bytes after its end");
    }
    Layout layout = Header.decode(header, length, source);
    boolean lostAdds = StateWord.has(header.getLong(Header.STATE_OFFSET), StateWord.LOST_ADDS);
    return new Verification(layout.kind().label(), length, lostAdds);
  }

  /** A file stream's {@code readNBytes(int)} seeks on Java 17, which fails on a pipe. */
  private static byte[] readUpTo(InputStream in, int length) throws IOException {
    byte[] bytes = new byte[length];
    return Arrays.copyOf(bytes, in.readNBytes(bytes, 0, length));
  }

  private static byte[] trailer(HashStream64 checksum) {
    return ByteBuffer.allocate(Long.BYTES)
        .order(LITTLE_ENDIAN)
        .putLong(checksum.getAsLong())
        .array();
  }
}
