package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;

import java.io.InterruptedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes keys and packs their records into chunks. */
final class ChunkWriter {
  /** Takes a filled chunk, and gives an empty one. */
  interface Exchange {
    Chunk swap(Chunk filled) throws InterruptedIOException;
  }

  private final Kept kept;
  private final Exchange exchange;
  private Chunk chunk;
  private @Nullable List<String> columns;

  ChunkWriter(Kept kept, Chunk first, Exchange exchange) {
    this.kept = kept;
    this.exchange = exchange;
    chunk = first;
  }

  void weighNext(long count) {
    chunk.counts()[chunk.keys().size()] = count;
  }

  void append(byte[] key, int keyStart, int keyLength, byte[] record, int start, int length)
      throws InterruptedIOException {
    chunk.addKey(key, keyStart, keyLength);
    if (kept == Kept.RECORDS) {
      chunk.keepText(record, start, length);
    } else {
      chunk.keepText(key, keyStart, kept == Kept.KEYS ? keyLength : 0);
    }
    if (chunk.isFull()) {
      flush();
    }
  }

  /** Keeps the first file's header, under which the records of all files are printed. */
  void header(List<String> names, byte[] text, int length) {
    if (kept != Kept.RECORDS) {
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
