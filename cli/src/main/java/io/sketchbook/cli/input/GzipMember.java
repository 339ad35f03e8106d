package io.sketchbook.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.EndianUtils;
import org.apache.commons.io.input.CloseShieldInputStream;

/**
 * One member of a gzip file, read from a stream that supports marks. The JDK's own stream drops
 * whatever follows a member, and that of Commons Compress waits until it can fill a whole read.
 */
final class GzipMember extends InflaterInputStream {
  private static final int BUFFER_BYTES = 1 << 15;

  private final CRC32 checksum = new CRC32();

  GzipMember(InputStream source) throws IOException {
    super(source, new Inflater(/* nowrap= */ true), BUFFER_BYTES);
    // This reads the header, and no further.
    new GZIPInputStream(CloseShieldInputStream.wrap(source)).close();
  }

  /** Must not be called again once it has returned -1. */
  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = super.read(into, offset, length);
    if (count >= 0) {
      checksum.update(into, offset, count);
      return count;
    }
    in.reset();
    in.skipNBytes(len - inf.getRemaining());
    if (EndianUtils.readSwappedInteger(in) != (int) checksum.getValue()
        || EndianUtils.readSwappedInteger(in) != (int) inf.getBytesWritten()) {
      throw new ZipException("wrong checksum");
    }
    return -1;
  }

  @Override
  protected void fill() throws IOException {
    in.mark(BUFFER_BYTES);
    super.fill();
  }

  @Override
  public void close() {
    inf.end();
  }
}
