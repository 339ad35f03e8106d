package io.sketchbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.Records;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.IntFunction;
import org.agrona.collections.IntArrayList;

/** Collects lines of {@code label<TAB>key}, and writes them together. */
final class LabelledKeys {
  private static final byte[] ESCAPED_NEWLINE = Display.printable("\n").getBytes(UTF_8);

  private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
  private final IntArrayList ends = new IntArrayList();
  private final RecordSink sink;

  LabelledKeys(RecordSink sink) {
    this.sink = sink;
  }

  /** Keeps the key's bytes, but for a newline, which would make the rest pass for another line. */
  void add(String label, byte[] key, int offset, int length) {
    lines.writeBytes(label.getBytes(UTF_8));
    lines.write('\t');
    int from = offset;
    for (int at = offset; at < offset + length; at++) {
      if (key[at] == '\n') {
        lines.write(key, from, at - from);
        lines.writeBytes(ESCAPED_NEWLINE);
        from = at + 1;
      }
    }
    lines.write(key, from, offset + length - from);
    lines.write('\n');
    ends.addInt(lines.size());
  }

  void print(Chunk chunk, IntFunction<String> labelAt) throws IOException {
    for (int i = 0; i < chunk.keys().size(); i++) {
      add(labelAt.apply(i), chunk.text(), chunk.start(i), chunk.length(i));
    }
    drain();
  }

  void drain() throws IOException {
    sink.write(new Records(lines.toByteArray(), ends.toIntArray(), ends.size()));
    lines.reset();
    ends.clear();
  }
}
