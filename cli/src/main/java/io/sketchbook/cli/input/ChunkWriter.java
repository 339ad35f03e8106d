package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;

import io.sketchbook.KeyForm;
import io.sketchbook.format.KeyHash;
import java.io.InterruptedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes keys and packs their records into chunks. */
final class ChunkWriter {
  /** Takes a filled chunk, and gives an empty one. */
  interface Exchange {
    Chunk swap(Chunk filled) throws InterruptedIOException;
  }

  private final boolean keepsText;
  private final Exchange exchange;
  private final DecimalKey decimal = new DecimalKey();
  private Chunk chunk;
  private @Nullable List<String> columns;

  ChunkWriter(boolean keepsText, Chunk first, Exchange exchange) {
    this.keepsText = keepsText;
    this.exchange = exchange;
    chunk = first;
  }

  long hash(byte[] key, int offset, int length) {
    return chunk.form() == KeyForm.LONG
        ? KeyHash.of(decimal.parse(key, offset, length))
        : KeyHash.of(key, offset, length);
  }

  void append(long hash, byte[] record, int offset, int length) throws InterruptedIOException {
    chunk.append(hash, record, offset, keepsText ? length : 0);
    if (chunk.isFull()) {
      flush();
    }
  }

  /** Keeps the first file's header, under which the records of all files are printed. */
  void header(List<String> names, byte[] text, int length) {
    if (!keepsText) {
      return;
    }
    if (columns == null) {
      columns = names;
      chunk.setHeader(text, length);
    } else if (!columns.equals(names)) {
      throw new BadRecordException(
          "the columns are %s, but the first file's are %s; give such files to separate runs"
              .formatted(excerpt(names), excerpt(columns)));
    }
  }

  void flush() throws InterruptedIOException {
    if (!chunk.isEmpty()) {
      chunk = exchange.swap(chunk);
    }
  }
}
