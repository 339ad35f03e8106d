package io.sketchbook.bench.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.CountMin;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRing;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeySetSketch;
import io.sketchbook.ReadableFilter;
import io.sketchbook.format.KeyHash;
import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Keys made ahead of the timing in one form, and the overload that takes each form. */
public final class Block {
  /** The keys of one JMH invocation. */
  public static final int KEYS = 4096;

  /** The keys of one batch. */
  public static final int BATCH = 1024;

  private static final int MARGIN = 3;

  public final Form form;
  public final long[] numbers;
  public final String[] texts;
  public final byte[][] arrays;
  private final Object[] buffers;
  private final Input input;

  public Block(Input input, Form form, int size) {
    this.input = input;
    this.form = form;
    numbers = new long[size];
    texts = new String[size];
    arrays = new byte[size][];
    buffers = new Object[size];
  }

  /** Fills the block with the keys from this index on. */
  public Block fill(long from) {
    for (int i = 0; i < numbers.length; i++) {
      set(i, from + i);
    }
    return this;
  }

  /** Puts the key with this index at place {@code i}. */
  public void set(int i, long index) {
    switch (form) {
      case LONG -> numbers[i] = Keys.number(index);
      case STRING -> texts[i] = input.text(index);
      case BYTES -> arrays[i] = utf8(index);
      case SLICE -> arrays[i] = (" ".repeat(MARGIN) + input.text(index)).getBytes(UTF_8);
      case BYTE_BUFFER -> buffers[i] = direct(utf8(index), (ByteBuffer) buffers[i]);
      case DIRECT_BUFFER -> buffers[i] = new UnsafeBuffer(utf8(index));
      case BYTES_STORE -> buffers[i] = BytesStore.wrap(utf8(index));
      case HASH -> numbers[i] = KeyHash.of(input.text(index));
    }
  }

  /** Empties the batch, and fills it with the keys from place {@code from} on. */
  public KeyBatch copyTo(KeyBatch batch, int from) {
    batch.clear();
    for (int i = from, to = from + batch.capacity(); i < to; i++) {
      switch (form) {
        case LONG -> batch.add(numbers[i]);
        case STRING -> batch.add(texts[i]);
        case BYTES -> batch.add(arrays[i]);
        case SLICE -> batch.add(arrays[i], MARGIN, arrays[i].length - MARGIN);
        case BYTE_BUFFER -> batch.add((ByteBuffer) buffers[i]);
        case DIRECT_BUFFER -> batch.add((DirectBuffer) buffers[i]);
        case BYTES_STORE -> batch.add((BytesStore<?, ?>) buffers[i]);
        case HASH -> batch.addHash(numbers[i]);
      }
    }
    return batch;
  }

  public boolean addTo(KeySetSketch sketch, int i) {
    return switch (form) {
      case LONG -> sketch.add(numbers[i]);
      case STRING -> sketch.add(texts[i]);
      case BYTES -> sketch.add(arrays[i]);
      case SLICE -> sketch.add(arrays[i], MARGIN, arrays[i].length - MARGIN);
      case BYTE_BUFFER -> sketch.add((ByteBuffer) buffers[i]);
      case DIRECT_BUFFER -> sketch.add((DirectBuffer) buffers[i]);
      case BYTES_STORE -> sketch.add((BytesStore<?, ?>) buffers[i]);
      case HASH -> sketch.addHash(numbers[i]);
    };
  }

  public boolean isIn(ReadableFilter filter, int i) {
    return switch (form) {
      case LONG -> filter.mightContain(numbers[i]);
      case STRING -> filter.mightContain(texts[i]);
      case BYTES -> filter.mightContain(arrays[i]);
      case SLICE -> filter.mightContain(arrays[i], MARGIN, arrays[i].length - MARGIN);
      case BYTE_BUFFER -> filter.mightContain((ByteBuffer) buffers[i]);
      case DIRECT_BUFFER -> filter.mightContain((DirectBuffer) buffers[i]);
      case BYTES_STORE -> filter.mightContain((BytesStore<?, ?>) buffers[i]);
      case HASH -> filter.mightContainHash(numbers[i]);
    };
  }

  /** Of the frequency sketches, only Count-Min takes hashes. */
  long countIn(FrequencySketch sketch, int i) {
    return switch (form) {
      case LONG -> sketch.add(numbers[i]);
      case STRING -> sketch.add(texts[i]);
      case BYTES -> sketch.add(arrays[i]);
      case SLICE -> sketch.add(arrays[i], MARGIN, arrays[i].length - MARGIN);
      case BYTE_BUFFER -> sketch.add((ByteBuffer) buffers[i]);
      case DIRECT_BUFFER -> sketch.add((DirectBuffer) buffers[i]);
      case BYTES_STORE -> sketch.add((BytesStore<?, ?>) buffers[i]);
      case HASH -> ((CountMin) sketch).addHash(numbers[i], 1);
    };
  }

  long estimateIn(FrequencySketch sketch, int i) {
    return switch (form) {
      case LONG -> sketch.estimate(numbers[i]);
      case STRING -> sketch.estimate(texts[i]);
      case BYTES -> sketch.estimate(arrays[i]);
      case SLICE -> sketch.estimate(arrays[i], MARGIN, arrays[i].length - MARGIN);
      case BYTE_BUFFER -> sketch.estimate((ByteBuffer) buffers[i]);
      case DIRECT_BUFFER -> sketch.estimate((DirectBuffer) buffers[i]);
      case BYTES_STORE -> sketch.estimate((BytesStore<?, ?>) buffers[i]);
      case HASH -> sketch.estimateHash(numbers[i]);
    };
  }

  String nodeIn(HashRing ring, int i) {
    return switch (form) {
      case LONG -> ring.nodeFor(numbers[i]);
      case STRING -> ring.nodeFor(texts[i]);
      case BYTES -> ring.nodeFor(arrays[i]);
      case SLICE -> ring.nodeFor(arrays[i], MARGIN, arrays[i].length - MARGIN);
      case BYTE_BUFFER -> ring.nodeFor((ByteBuffer) buffers[i]);
      case DIRECT_BUFFER -> ring.nodeFor((DirectBuffer) buffers[i]);
      case BYTES_STORE -> ring.nodeFor((BytesStore<?, ?>) buffers[i]);
      case HASH -> ring.nodeForHash(numbers[i]);
    };
  }

  private byte[] utf8(long index) {
    return input.text(index).getBytes(UTF_8);
  }

  /** Uses the old buffer again if it can, since direct ones are slow to make and to free. */
  private static ByteBuffer direct(byte[] key, @Nullable ByteBuffer old) {
    ByteBuffer buffer =
        old != null && old.capacity() >= key.length
            ? old
            : ByteBuffer.allocateDirect(2 * key.length);
    return buffer.clear().put(key).flip();
  }
}
