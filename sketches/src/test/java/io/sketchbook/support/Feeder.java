package io.sketchbook.support;

import io.sketchbook.FrequencySketch;
import io.sketchbook.KeyBatch;
import io.sketchbook.SketchStore;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ChildJvms;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A process that counts every fourth key of a stream. */
public final class Feeder {
  private static final int PROCESSES = 4;

  private Feeder() {}

  /** Deals a stream out to four processes, two of which add in batches. */
  public static void race(Path store, String name, int[] stream) throws Exception {
    ByteBuffer bytes = ByteBuffer.allocate(stream.length * Integer.BYTES);
    bytes.asIntBuffer().put(stream);
    Path file = Files.write(store.resolveSibling("stream"), bytes.array());
    try (ChildJvms children = new ChildJvms()) {
      for (int i = 0; i < PROCESSES; i++) {
        children.start(Feeder.class, store, name, file, i);
      }
      children.race();
    }
  }

  public static void main(String[] args) throws IOException {
    IntBuffer stream = ByteBuffer.wrap(Files.readAllBytes(Path.of(args[2]))).asIntBuffer();
    int process = Integer.parseInt(args[3]);
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      FrequencySketch sketch = store.open(args[1], FrequencySketch.class);
      KeyBatch batch = sketch.newBatch(300);
      ChildJvm.awaitGo();
      for (int i = process; i < stream.limit(); i += PROCESSES) {
        if (process < 2) {
          sketch.add(stream.get(i));
        } else {
          batch.add(stream.get(i));
        }
        if (batch.isFull()) {
          sketch.addAll(batch);
          batch.clear();
        }
      }
      sketch.addAll(batch);
    }
  }
}
