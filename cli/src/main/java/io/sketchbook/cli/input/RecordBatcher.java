package io.sketchbook.cli.input;

import static java.util.Objects.requireNonNull;

import java.io.InterruptedIOException;
import org.jspecify.annotations.Nullable;

/** Packs the records of the input into batches, and hands each on once it is full. */
final class RecordBatcher {
  private final RetainedText retained;
  private final BatchExchange exchange;
  private RawRecords raw;
  private RecordBatch batch;
  private String file = "";
  private RawRecords.@Nullable KeyFinder finder;
  private @Nullable Header printedHeader;

  RecordBatcher(RetainedText retained, BatchExchange exchange) {
    this.retained = retained;
    this.exchange = exchange;
    raw = exchange.firstEmpty();
    batch = raw.batch;
  }

  void beginFile(String name) {
    file = name;
  }

  void weighNext(long count) {
    batch.counts()[batch.keys().size()] = count;
  }

  /** Appends a line whose key runs to its end. */
  void append(byte[] line, int keyStart, int start, int end) throws InterruptedIOException {
    batch.addLine(line, keyStart, start, end);
    flushIfFull();
  }

  /** Appends a line that has a group before a tab, and its key behind it. */
  void appendPair(byte[] line, int start, int tab, int end) throws InterruptedIOException {
    batch.values.clear(2);
    batch.values.set(0, line, tab + 1, end - tab - 1);
    batch.values.set(1, line, start, tab - start);
    batch.addValues(line, start, end);
    flushIfFull();
  }

  /** Says how the keys of the raw records from here on are found. */
  void findKeysBy(RawRecords.KeyFinder next) throws InterruptedIOException {
    if (!raw.isEmpty()) {
      flush();
    }
    finder = next;
  }

  void appendRaw(byte[] record, int start, int end, long line, boolean isLiteral)
      throws InterruptedIOException {
    if (raw.isEmpty()) {
      raw.belongTo(file, requireNonNull(finder));
    }
    raw.add(record, start, end, line, isLiteral);
    if (raw.isFull()) {
      flush();
    }
  }

  /** Keeps the first header, under which the records of all tables are printed. */
  void header(Header header) {
    if (retained != RetainedText.RECORDS) {
      return;
    } else if (printedHeader == null) {
      printedHeader = header;
      batch.addAlwaysPrinted(header.text, 0, header.text.length);
    }
    header.requireLike(printedHeader);
  }

  void flush() throws InterruptedIOException {
    if (!raw.isEmpty() || !batch.isEmpty()) {
      raw = exchange.swap(raw);
      batch = raw.batch;
    }
  }

  private void flushIfFull() throws InterruptedIOException {
    if (batch.isFull()) {
      flush();
    }
  }
}
