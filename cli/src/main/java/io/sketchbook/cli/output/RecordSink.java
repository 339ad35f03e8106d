package io.sketchbook.cli.output;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Where a command prints its records. This class serves a plain stream, such as a terminal, where a
 * record is delivered as soon as it is written.
 */
public class RecordSink {
  private final OutputStream out;
  private long written;
  private byte terminator = '\n';

  public RecordSink(OutputStream out) {
    this.out = out;
  }

  /** Sets the byte that ends a line of the output, and returns this sink. */
  public final RecordSink endingRecordsWith(byte last) {
    terminator = last;
    return this;
  }

  public final byte terminator() {
    return terminator;
  }

  public void write(Records records) throws IOException {
    write(records, 0, records.count());
  }

  /**
   * Asks for a newline before the records wherever the output ends in someone's unfinished line.
   */
  public void startOnFreshLines() {}

  /** Returns the bytes of all records that have been written whole. */
  public final long written() {
    return written;
  }

  /** Returns how many of the written bytes are sure to have reached the file or the reader. */
  public long delivered() throws IOException {
    return written;
  }

  /** Throws {@link StandardOutput.ClosedException} if some written bytes can never be delivered. */
  public void requireDeliverable() throws IOException {}

  /** Waits until all written bytes are delivered, or throws as {@link #requireDeliverable} does. */
  public void awaitDelivery() throws IOException {}

  /** Writes a range of the records in one call. */
  final void write(Records records, int from, int to) throws IOException {
    int length = records.start(to) - records.start(from);
    if (length > 0) {
      out.write(records.text(), records.start(from), length);
      countWritten(length);
    }
  }

  final void countWritten(int bytes) {
    written += bytes;
  }

  final void endLine() throws IOException {
    out.write(terminator);
  }
}
