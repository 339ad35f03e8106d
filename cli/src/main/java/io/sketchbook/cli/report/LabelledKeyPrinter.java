package io.sketchbook.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.Records;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.agrona.collections.IntArrayList;

/** Collects lines of {@code label<TAB>key}, and writes them together. */
public final class LabelledKeyPrinter {
  private final IntArrayList ends = new IntArrayList();
  private final RecordSink sink;

  // A ByteArrayOutputStream would take a lock for each piece of a line.
  private byte[] lines = {};
  private int size;

  public LabelledKeyPrinter(RecordSink sink) {
    this.sink = sink;
  }

  /**
   * Adds a line with the key's exact bytes. Only the ending of a line is escaped, since the rest
   * would pass for another line.
   */
  public void add(String label, byte[] key, int offset, int length) {
    append(label);
    append((byte) '\t');
    byte terminator = sink.terminator();
    int from = offset;
    for (int at = offset; at < offset + length; at++) {
      if (key[at] == terminator) {
        append(key, from, at - from);
        append(Display.printable(Character.toString(terminator)));
        from = at + 1;
      }
    }
    append(key, from, offset + length - from);
    append(terminator);
    ends.addInt(size);
  }

  public void print(RecordBatch batch, IntFunction<String> labelAt) throws IOException {
    for (int i = 0; i < batch.keys().size(); i++) {
      add(labelAt.apply(i), batch.text(), batch.start(i), batch.length(i));
    }
    flush();
  }

  public void flush() throws IOException {
    sink.write(new Records(lines, ends.toIntArray(), ends.size()));
    size = 0;
    ends.clear();
  }

  private void append(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    append(bytes, 0, bytes.length);
  }

  private void append(byte[] bytes, int from, int length) {
    makeRoom(length);
    System.arraycopy(bytes, from, lines, size, length);
    size += length;
  }

  private void append(byte one) {
    makeRoom(1);
    lines[size++] = one;
  }

  private void makeRoom(int length) {
    if (size + length > lines.length) {
      lines = Arrays.copyOf(lines, 2 * size + length);
    }
  }
}
