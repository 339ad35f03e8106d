package io.sketchbook.cli.input;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The data of compressed streams that follow each other. The libraries could join them too, but
 * would then hold back the end of one until a slow pipe brings the next.
 */
final class Decompressed extends InputStream {
  private final Lookahead source;
  private Compression kind;
  private @Nullable InputStream member;
  private boolean ended;

  Decompressed(Compression kind, Lookahead source) {
    this.kind = kind;
    this.source = source;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (!ended) {
      int count = decode(into, offset, length);
      if (count >= 0) {
        return count;
      }
      close();
      findNextMember();
    }
    return -1;
  }

  /** Frees the decoder's memory, and leaves the source open. */
  @Override
  public void close() throws IOException {
    if (member != null) {
      member.close();
      member = null;
    }
  }

  private int decode(byte[] into, int offset, int length) throws IOException {
    try {
      member = member != null ? member : kind.open(CloseShieldInputStream.wrap(source));
      return length == 0 ? 0 : kind.read(member, into, offset, length);
    } catch (LinkageError e) {
      throw new IOException(
          "the " + kind + " decoder cannot be loaded here; pipe it through " + kind + " -dc", e);
    } catch (IOException e) {
      String detail = e.getMessage() == null ? "" : " (" + e.getMessage() + ")";
      throw new IOException("its " + kind + " data is cut short or damaged" + detail, e);
    }
  }

  /** Passes over zeros, with which xz and tapes pad a stream. */
  private void findNextMember() throws IOException {
    while (source.startsWith("\0")) {
      source.skipNBytes(1);
    }
    Compression next = Compression.of(source);
    ended = source.isAtEnd();
    if (next != null) {
      kind = next;
    } else if (!ended) {
      throw new IOException(
          "other bytes follow its " + kind + " data; give those as a file of their own");
    }
  }
}
