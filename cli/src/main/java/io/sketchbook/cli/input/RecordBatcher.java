package io.sketchbook.cli.input;

import static io.sketchbook.cli.input.BadRecordException.excerpt;

import java.io.InterruptedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes keys and packs their records into batches. */
final class RecordBatcher {
  private final RetainedText retained;
  private final BatchExchange exchange;
  private RecordBatch batch;
  private @Nullable List<String> columns;

  RecordBatcher(RetainedText retained, BatchExchange exchange) {
    this.retained = retained;
    this.exchange = exchange;
    batch = exchange.firstEmpty();
  }

  void weighNext(long count) {
    batch.counts()[batch.keys().size()] = count;
  }

  void append(byte[] key, int keyStart, int keyLength, byte[] record, int start, int length)
      throws InterruptedIOException {
    batch.addKey(key, keyStart, keyLength);
    if (retained == RetainedText.RECORDS) {
      batch.retainText(record, start, length);
    } else {
      batch.retainText(key, keyStart, retained == RetainedText.KEYS ? keyLength : 0);
    }
    if (batch.isFull()) {
      flush();
    }
  }

  void appendPair(
      byte[] group, int groupStart, int groupLength, byte[] key, int keyStart, int keyLength)
      throws InterruptedIOException {
    batch.addPair(group, groupStart, groupLength, key, keyStart, keyLength);
    if (batch.isFull()) {
      flush();
    }
  }

  /** Keeps the first file's header, under which the records of all files are printed. */
  void header(List<String> names, byte[] text, int length) {
    if (retained != RetainedText.RECORDS) {
      return;
    }
    if (columns == null) {
      columns = names;
      batch.setHeader(text, length);
    } else if (!columns.equals(names)) {
      throw new BadRecordException(
          "the columns are %s, but the first file's are %s; give such files to separate runs"
              .formatted(excerpt(names), excerpt(columns)));
    }
  }

  void flush() throws InterruptedIOException {
    if (!batch.isEmpty()) {
      batch = exchange.swap(batch);
    }
  }
}
