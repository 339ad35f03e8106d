package io.sketchbook.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.Records;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.IntFunction;
import org.agrona.collections.IntArrayList;

/** Collects lines of {@code label<TAB>key}, and writes them together. */
public final class LabelledKeyPrinter {

  private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
  private final IntArrayList ends = new IntArrayList();
  private final RecordSink sink;

  public LabelledKeyPrinter(RecordSink sink) {
    this.sink = sink;
  }

  /**
   * Adds a line with the key's exact bytes. Only the ending of a line is escaped, since the rest
   * would pass for another line.
   */
  public void add(String label, byte[] key, int offset, int length) {
    lines.writeBytes(label.getBytes(UTF_8));
    lines.write('\t');
    int from = offset;
    for (int at = offset; at < offset + length; at++) {
      if (key[at] == sink.terminator()) {
        lines.write(key, from, at - from);
        lines.writeBytes(Display.printable(Character.toString(key[at])).getBytes(UTF_8));
        from = at + 1;
      }
    }
    lines.write(key, from, offset + length - from);
    lines.write(sink.terminator());
    ends.addInt(lines.size());
  }

  public void print(RecordBatch batch, IntFunction<String> labelAt) throws IOException {
    for (int i = 0; i < batch.keys().size(); i++) {
      add(labelAt.apply(i), batch.text(), batch.start(i), batch.length(i));
    }
    flush();
  }

  public void flush() throws IOException {
    sink.write(new Records(lines.toByteArray(), ends.toIntArray(), ends.size()));
    lines.reset();
    ends.clear();
  }
}
