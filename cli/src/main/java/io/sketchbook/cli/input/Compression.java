package io.sketchbook.cli.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.SingleXZInputStream;

/** The kinds of compressed stream, each known by its first bytes. */
enum Compression {
  GZIP("\u001f\u008b\u0008") {
    @Override
    InputStream open(InputStream in) throws IOException {
      return new GzipMember(in);
    }
  },
  /** A stream may also open with a frame that is to be skipped, as those of pzstd do. */
  ZSTD("(\u00b5/\u00fd", "P*M\u0018") {
    @Override
    InputStream open(InputStream in) throws IOException {
      return new ZstdInputStreamNoFinalizer(in);
    }
  },
  XZ("\u00fd7zXZ\0") {
    @Override
    InputStream open(InputStream in) throws IOException {
      return new SingleXZInputStream(in, MAX_MEMORY_KIB);
    }

    /** The decoder fills all the room that it is given, so it gets only as much as has come. */
    @Override
    int read(InputStream decoder, byte[] into, int offset, int length) throws IOException {
      return decoder.read(into, offset, 1) < 0
          ? -1
          : 1 + decoder.read(into, offset + 1, Math.min(length - 1, decoder.available()));
    }
  },
  /** Its first block, or its end, tells it from a word that begins with BZh. */
  BZIP2("BZh?1AY&SY", "BZh?\u0017rE8P\u0090") {
    @Override
    InputStream open(InputStream in) throws IOException {
      return new BZip2CompressorInputStream(in);
    }
  };

  /** Twice what {@code xz -9} needs. */
  private static final int MAX_MEMORY_KIB = 130 << 10;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> signatures;

  Compression(String... signatures) {
    this.signatures = List.of(signatures);
  }

  static @Nullable Compression of(Lookahead in) throws IOException {
    for (Compression kind : values()) {
      for (String signature : kind.signatures) {
        if (in.startsWith(signature)) {
          return kind;
        }
      }
    }
    return null;
  }

  /** Decodes one stream, and reads no further; or, for zstd, all that follow each other. */
  abstract InputStream open(InputStream in) throws IOException;

  /** Reads at least one byte from a stream that {@link #open} returned, or returns -1. */
  int read(InputStream decoder, byte[] into, int offset, int length) throws IOException {
    return decoder.read(into, offset, length);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
