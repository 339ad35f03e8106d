package io.sketchbook;

import static io.sketchbook.format.internal.StateWord.BYTE_KEYS;
import static io.sketchbook.format.internal.StateWord.LONG_KEYS;
import static java.util.Objects.requireNonNull;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.format.internal.keys.Utf8;
import io.sketchbook.internal.frequency.FrequencyKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * Estimates how often each key was added, and never too low. Counts stop at {@link Long#MAX_VALUE}.
 *
 * <p>A key is its bytes, in whichever form they come. Each {@code add} returns the key's estimate,
 * and takes an optional count that must not be negative. Adds and estimates take no lock and
 * allocate nothing.
 */
public abstract class FrequencySketch extends Sketch {
  /** No lambda, which would take two of the JIT's 15 levels of inlining. */
  @SuppressWarnings("UnnecessaryAnonymousClass")
  private static final Handle.Update<FrequencySketch, Object> ADD =
      new Handle.Update<>() {
        @Override
        public long on(
            Kernel kernel,
            FrequencySketch sketch,
            long hash,
            long count,
            Object source,
            long offset,
            long length) {
          return sketch.ownKind(kernel).add(hash, count, source, offset, length);
        }
      };

  FrequencySketch(Handle handle) {
    super(handle);
  }

  @Override
  public abstract FrequencySpec<?> spec();

  /** Counts the UTF-8 of a string once. */
  public final long add(String key) {
    return add(key, 1);
  }

  /** Counts the UTF-8 of a string. */
  public final long add(String key, long count) {
    ByteBuffer utf8 = Utf8.encode(key);
    return add(utf8.array(), utf8.arrayOffset(), utf8.limit(), count);
  }

  /** Counts the 8 little-endian bytes of a number once. */
  public final long add(long key) {
    return add(key, 1);
  }

  /** Counts the 8 little-endian bytes of a number. */
  public final long add(long key, long count) {
    return count(KeyHash.of(key), count, LONG_KEYS, KeyBytes.LONG, key, Long.BYTES);
  }

  /** Counts the 16 bytes of a UUID, most significant first, once. */
  public final long add(UUID key) {
    return add(key, 1);
  }

  /** Counts a key of one or more parts, once. */
  public final long add(Key key) {
    return add(key, 1);
  }

  /** Counts the 16 bytes of a UUID, most significant first. */
  public final long add(UUID key, long count) {
    return count(KeyHash.of(key), count, BYTE_KEYS, key, 0, KeyBytes.UUID_BYTES);
  }

  /** Counts a key of one or more parts. */
  public final long add(Key key, long count) {
    return count(Key.hashOf(key), count, key.form(), key.bytes(), 0, key.length());
  }

  /** Counts a whole array once. */
  public final long add(byte[] key) {
    return add(key, 1);
  }

  /** Counts a whole array. */
  public final long add(byte[] key, long count) {
    return add(key, 0, requireNonNull(key, "key").length, count);
  }

  /** Counts a slice of an array once. */
  public final long add(byte[] key, int offset, int length) {
    return add(key, offset, length, 1);
  }

  /** Counts a slice of an array. */
  public final long add(byte[] key, int offset, int length, long count) {
    return count(KeyHash.of(key, offset, length), count, BYTE_KEYS, key, offset, length);
  }

  /** Counts the bytes from the position to the limit once. */
  public final long add(ByteBuffer key) {
    return add(key, 1);
  }

  /** Counts the bytes from the position to the limit. */
  public final long add(ByteBuffer key, long count) {
    return count(KeyHash.of(key), count, BYTE_KEYS, key, key.position(), key.remaining());
  }

  /** Counts a whole buffer once. */
  public final long add(DirectBuffer key) {
    return add(key, 1);
  }

  /** Counts a whole buffer. */
  public final long add(DirectBuffer key, long count) {
    return add(key, 0, requireNonNull(key, "key").capacity(), count);
  }

  /** Counts a slice of a buffer once. */
  public final long add(DirectBuffer key, int offset, int length) {
    return add(key, offset, length, 1);
  }

  /** Counts a slice of a buffer. */
  public final long add(DirectBuffer key, int offset, int length, long count) {
    return count(KeyHash.of(key, offset, length), count, BYTE_KEYS, key, offset, length);
  }

  /** Counts the bytes from the read position to the read limit once. */
  public final long add(BytesStore<?, ?> key) {
    return add(key, 1);
  }

  /** Counts the bytes from the read position to the read limit. */
  public final long add(BytesStore<?, ?> key, long count) {
    return add(key, requireNonNull(key, "key").readPosition(), key.readRemaining(), count);
  }

  /** Counts a slice of a store once. */
  public final long add(BytesStore<?, ?> key, long offset, long length) {
    return add(key, offset, length, 1);
  }

  /** Counts a slice of a store. */
  public final long add(BytesStore<?, ?> key, long offset, long length, long count) {
    return count(KeyHash.of(key, offset, length), count, BYTE_KEYS, key, offset, length);
  }

  /** Estimates the count of the UTF-8 of a string. */
  public final long estimate(String key) {
    return estimateHash(KeyHash.of(key));
  }

  /** Estimates the count of the 8 little-endian bytes of a number. */
  public final long estimate(long key) {
    return estimateHash(KeyHash.of(key));
  }

  /** Estimates the count of the 16 bytes of a UUID, most significant first. */
  public final long estimate(UUID key) {
    return estimateHash(KeyHash.of(key));
  }

  /** Estimates the count of a key of one or more parts. */
  public final long estimate(Key key) {
    return estimateHash(Key.hashOf(key));
  }

  /** Estimates the count of a whole array. */
  public final long estimate(byte[] key) {
    return estimateHash(KeyHash.of(key));
  }

  /** Estimates the count of a slice of an array. */
  public final long estimate(byte[] key, int offset, int length) {
    return estimateHash(KeyHash.of(key, offset, length));
  }

  /** Estimates the count of the bytes from the position to the limit. */
  public final long estimate(ByteBuffer key) {
    return estimateHash(KeyHash.of(key));
  }

  /** Estimates the count of a whole buffer. */
  public final long estimate(DirectBuffer key) {
    return estimateHash(KeyHash.of(key));
  }

  /** Estimates the count of a slice of a buffer. */
  public final long estimate(DirectBuffer key, int offset, int length) {
    return estimateHash(KeyHash.of(key, offset, length));
  }

  /** Estimates the count of the bytes from the read position to the read limit. */
  public final long estimate(BytesStore<?, ?> key) {
    return estimateHash(KeyHash.of(key));
  }

  /** Estimates the count of a slice of a store. */
  public final long estimate(BytesStore<?, ?> key, long offset, long length) {
    return estimateHash(KeyHash.of(key, offset, length));
  }

  /** Estimates the count of a key that {@link KeyHash} has hashed. */
  public final long estimateHash(long hash) {
    return handle.query(
        (kernel, sketch, key) -> ((FrequencyKernel) kernel).estimate(key), this, hash);
  }

  /** Counts each key of a batch once. */
  public final void addAll(KeyBatch batch) {
    handle.updateAll(
        batch.keys.keyForms(),
        (kernel, keys, unused) -> ((FrequencyKernel) kernel).addAll(keys),
        batch.keys,
        batch);
  }

  /** Puts the estimate for each key at its index in results. */
  public final void estimateAll(KeyBatch batch, long[] results) {
    batch.keys.requireResults(results.length);
    handle.queryAll(
        (kernel, keys, out) -> ((FrequencyKernel) kernel).estimateAll(keys, out),
        batch.keys,
        results);
  }

  /** Returns the sum of all counts. It reads a row, so that adds need no shared counter. */
  public final long total() {
    return read(kernel -> ownKind(kernel).total());
  }

  /** Returns the range that holds the true count behind an estimate, but for the spec's delta. */
  public final Bounds bounds(long estimate) {
    long error = (long) (spec().epsilon() * total());
    return new Bounds(Math.max(0, estimate - error), estimate, estimate);
  }

  final long count(long hash, long count, int form, Object key, long offset, long length) {
    Require.inRange("count", count, 0, Long.MAX_VALUE);
    return handle.update(form, ADD, this, hash, count, key, offset, length);
  }

  abstract FrequencyKernel ownKind(Kernel kernel);
}
