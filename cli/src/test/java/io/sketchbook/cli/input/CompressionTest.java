package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

@Tag("slow")
class CompressionTest extends InputTestBase {
  private static final ReadOptions PLAIN =
      new ReadOptions(null, (byte) '\n', false, false, ReadOptions.Missing.STOP, List.of());

  @ParameterizedTest
  @EnumSource
  void joinedStreamsAreAllRead(Compression kind) throws IOException {
    byte[] input = join(pack(kind, "a\nb\n"), pack(kind, ""), pack(kind, "a\nc\n"));
    assertPrintsAndReads("", input, "a\nb\nc\n", "a\nb\na\nc\n");
    assertThat(decode(trickle(input))).isEqualTo("a\nb\na\nc\n");
    String many = urls(0, 8000);
    assertThat(decode(join(pack(kind, many), input))).isEqualTo(many + "a\nb\na\nc\n");
  }

  @Test
  void kindsMayBeMixedPaddedAndNested() throws IOException {
    byte[] mixed =
        join(
            pack(Compression.GZIP, "a\n"),
            pack(Compression.XZ, "b\n"),
            new byte[8],
            pack(Compression.BZIP2, "c\n"),
            pack(Compression.ZSTD, "d\n"));
    assertThat(decode(mixed)).isEqualTo("a\nb\nc\nd\n");
    assertThat(decode(pack(Compression.GZIP, mixed))).isEqualTo("a\nb\nc\nd\n");
    dedupe("", join(mixed, mixed)).failsWith("zstd data");
  }

  @ParameterizedTest
  @EnumSource
  void trailingBytesAreAnErrorAfterTheRecordsBeforeThem(Compression kind) throws IOException {
    Result result = dedupe("", join(pack(kind, "a\nb\n"), utf8("plain\n")));
    assertThat(result.failsWith("its " + kind + " data").out()).isEqualTo("a\nb\n");
  }

  @ParameterizedTest
  @EnumSource
  void noCutOrChangedByteGivesOtherText(Compression kind) throws IOException {
    String text = urls(0, 5);
    byte[] whole = pack(kind, text);
    // With a cut or a change in its signature, a stream is no longer known as one.
    for (int at = 10; at < whole.length; at++) {
      byte[] cut = Arrays.copyOf(whole, at);
      assertThatIOException().isThrownBy(() -> decode(cut)).withMessageContaining("cut short");
      byte[] changed = whole.clone();
      changed[at] ^= 0x10;
      try {
        assertThat(decode(changed)).isEqualTo(text);
      } catch (IOException e) {
        assertThat(e).hasMessageContaining(kind + " data").hasMessageNotContaining("Exception");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"BZh", "BZh9 is a word\n", "(\n", "PK\n", "PAR1\n", "7z\n", "]\n", "P*M"})
  void textThatBeginsLikeASignatureIsText(String text) throws IOException {
    assertThat(decode(utf8(text))).isEqualTo(text);
  }

  @ParameterizedTest
  @EnumSource
  void aFinishedStreamIsAnsweredBeforeMoreComes(Compression kind) throws IOException {
    assertAnsweredAtOnce(pack(kind, "a\nb\n"), "a\nb\n");
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "ZSTD", "XZ"})
  void aFlushedStreamIsAnsweredBeforeMoreComes(Compression kind) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = packer(kind, bytes)) {
      out.write(utf8(urls(0, 3000)));
      out.flush();
      assertAnsweredAtOnce(bytes.toByteArray(), urls(0, 3000));
    }
  }

  @Test
  void archivesAndWorkbooksAreRefusedByName() throws IOException {
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      out.putNextEntry(new ZipEntry("xl/workbook.xml"));
    }
    dedupe("", zip.toByteArray()).failsWith("zip archive", ".xlsx");
    dedupe("--csv-record", "\u00d0\u00cf\u0011\u00e0\u00a1\u00b1".getBytes(ISO_8859_1))
        .failsWith(".xls workbook");
    ByteArrayOutputStream tar = new ByteArrayOutputStream();
    try (TarArchiveOutputStream out = new TarArchiveOutputStream(tar)) {
      out.putArchiveEntry(new TarArchiveEntry("keys.txt"));
      out.closeArchiveEntry();
    }
    run("create hll h").succeeds();
    run("add h", tar.toByteArray()).failsWith("tar archive");
    for (Compression kind : Compression.values()) {
      byte[] packed = pack(kind, tar.toByteArray());
      assertThatIOException().isThrownBy(() -> decode(packed)).withMessageContaining("tar archive");
    }
  }

  /** The pipe gives these bytes, and fails unless their answer comes while it waits. */
  private void assertAnsweredAtOnce(byte[] input, String answer) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    InputStream pause =
        new InputStream() {
          @Override
          public int read() throws IOException {
            long deadline = System.nanoTime() + 10_000_000_000L;
            while (out.size() < answer.length() && System.nanoTime() < deadline) {
              LockSupport.parkNanos(1_000_000);
            }
            throw new IOException(out.size() < answer.length() ? "held back" : "answered");
          }

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            return read();
          }
        };
    InputStream pipe = new SequenceInputStream(new ByteArrayInputStream(input), pause);
    assertThat(run("dedupe s --dry-run", pipe, out).failsWith("answered").out()).isEqualTo(answer);
  }

  private static String decode(byte[] bytes) throws IOException {
    return decode(new ByteArrayInputStream(bytes));
  }

  private static String decode(InputStream bytes) throws IOException {
    try (InputStream text = Decoding.decode(bytes, PLAIN)) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  private static byte[] pack(Compression kind, String text) throws IOException {
    return pack(kind, utf8(text));
  }

  static byte[] pack(Compression kind, byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = packer(kind, bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  private static OutputStream packer(Compression kind, OutputStream out) throws IOException {
    return switch (kind) {
      case GZIP -> new GZIPOutputStream(out, /* syncFlush= */ true);
      case ZSTD -> new ZstdOutputStream(out).setChecksum(true);
      case XZ -> new XZOutputStream(out, new LZMA2Options(0));
      case BZIP2 -> new BZip2CompressorOutputStream(out, 1);
    };
  }
}
