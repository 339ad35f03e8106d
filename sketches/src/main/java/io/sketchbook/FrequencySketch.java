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
 * A sketch that estimates how often each key was added: a {@link CountMin}, a {@link TopK}, or a
 * {@linkplain SlidingFrequencySketch sliding} one of either. An estimate may be too high, but is
 * never too low. Counts stop at {@link Long#MAX_VALUE}.
 *
 * <p>A key is its bytes, so a string and an array of its UTF-8 are the same key. Adds and estimates
 * take no lock and allocate nothing. They throw {@link NoSuchSketchException} if the sketch was
 * deleted, and {@link IllegalStateException} if the handle is closed. An add to a read-only store
 * throws {@link UnsupportedOperationException}.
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

  /**
   * Adds 1 to the count of a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   */
  public final long add(String key) {
    return add(key, 1);
  }

  /**
   * Adds to the count of a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   */
  public final long add(String key, long count) {
    ByteBuffer utf8 = Utf8.encode(key);
    return add(utf8.array(), utf8.arrayOffset(), utf8.limit(), count);
  }

  /**
   * Adds 1 to the count of a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @return the key's estimated count after this add, which is never too low
   */
  public final long add(long key) {
    return add(key, 1);
  }

  /**
   * Adds to the count of a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative
   */
  public final long add(long key, long count) {
    return count(KeyHash.of(key), count, LONG_KEYS, KeyBytes.LONG, key, Long.BYTES);
  }

  /**
   * Adds 1 to the count of a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   */
  public final long add(UUID key) {
    return add(key, 1);
  }

  /**
   * Adds 1 to the count of a composite key.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key has no parts, or if the key is too long for a top-K
   */
  public final long add(Key key) {
    return add(key, 1);
  }

  /**
   * Adds to the count of a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   */
  public final long add(UUID key, long count) {
    return count(KeyHash.of(key), count, BYTE_KEYS, key, 0, KeyBytes.UUID_BYTES);
  }

  /**
   * Adds to the count of a composite key.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key has no parts, or if the count is negative or the
   *     key is too long for a top-K
   */
  public final long add(Key key, long count) {
    return count(Key.hashOf(key), count, key.form(), key.bytes(), 0, key.length());
  }

  /**
   * Adds 1 to the count of the key in a byte array.
   *
   * @param key the bytes of the key
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   */
  public final long add(byte[] key) {
    return add(key, 1);
  }

  /**
   * Adds to the count of the key in a byte array.
   *
   * @param key the bytes of the key
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   */
  public final long add(byte[] key, long count) {
    return add(key, 0, requireNonNull(key, "key").length, count);
  }

  /**
   * Adds 1 to the count of the key in a slice of an array.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public final long add(byte[] key, int offset, int length) {
    return add(key, offset, length, 1);
  }

  /**
   * Adds to the count of the key in a slice of an array.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public final long add(byte[] key, int offset, int length, long count) {
    return count(KeyHash.of(key, offset, length), count, BYTE_KEYS, key, offset, length);
  }

  /**
   * Adds 1 to the count of the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped, or if the key is too long for a top-K
   */
  public final long add(ByteBuffer key) {
    return add(key, 1);
  }

  /**
   * Adds to the count of the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped, or if the count is negative or the key is too long for a top-K
   */
  public final long add(ByteBuffer key, long count) {
    return count(KeyHash.of(key), count, BYTE_KEYS, key, key.position(), key.remaining());
  }

  /**
   * Adds 1 to the count of the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   */
  public final long add(DirectBuffer key) {
    return add(key, 1);
  }

  /**
   * Adds to the count of the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   */
  public final long add(DirectBuffer key, long count) {
    return add(key, 0, requireNonNull(key, "key").capacity(), count);
  }

  /**
   * Adds 1 to the count of the key in a slice of an Agrona buffer.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  public final long add(DirectBuffer key, int offset, int length) {
    return add(key, offset, length, 1);
  }

  /**
   * Adds to the count of the key in a slice of an Agrona buffer.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  public final long add(DirectBuffer key, int offset, int length, long count) {
    return count(KeyHash.of(key, offset, length), count, BYTE_KEYS, key, offset, length);
  }

  /**
   * Adds 1 to the count of the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   */
  public final long add(BytesStore<?, ?> key) {
    return add(key, 1);
  }

  /**
   * Adds to the count of the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   */
  public final long add(BytesStore<?, ?> key, long count) {
    return add(key, requireNonNull(key, "key").readPosition(), key.readRemaining(), count);
  }

  /**
   * Adds 1 to the count of the key in a slice of Chronicle bytes.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the key is too long for a top-K
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  public final long add(BytesStore<?, ?> key, long offset, long length) {
    return add(key, offset, length, 1);
  }

  /**
   * Adds to the count of the key in a slice of Chronicle bytes.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @param count the amount to add
   * @return the key's estimated count after this add, which is never too low
   * @throws IllegalArgumentException if the count is negative or the key is too long for a top-K
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  public final long add(BytesStore<?, ?> key, long offset, long length, long count) {
    return count(KeyHash.of(key, offset, length), count, BYTE_KEYS, key, offset, length);
  }

  /**
   * Estimates the count of a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @return the sum of the counts added for the key, or more, but never less
   */
  public final long estimate(String key) {
    return estimateHash(KeyHash.of(key));
  }

  /**
   * Estimates the count of a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @return the sum of the counts added for the key, or more, but never less
   */
  public final long estimate(long key) {
    return estimateHash(KeyHash.of(key));
  }

  /**
   * Estimates the count of a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return the sum of the counts added for the key, or more, but never less
   */
  public final long estimate(UUID key) {
    return estimateHash(KeyHash.of(key));
  }

  /**
   * Estimates the count of a composite key.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @return the sum of the counts added for the key, or more, but never less
   * @throws IllegalArgumentException if the key has no parts
   */
  public final long estimate(Key key) {
    return estimateHash(Key.hashOf(key));
  }

  /**
   * Estimates the count of the key in a byte array.
   *
   * @param key the bytes of the key
   * @return the sum of the counts added for the key, or more, but never less
   */
  public final long estimate(byte[] key) {
    return estimateHash(KeyHash.of(key));
  }

  /**
   * Estimates the count of the key in a slice of an array.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the sum of the counts added for the key, or more, but never less
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public final long estimate(byte[] key, int offset, int length) {
    return estimateHash(KeyHash.of(key, offset, length));
  }

  /**
   * Estimates the count of the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @return the sum of the counts added for the key, or more, but never less
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped
   */
  public final long estimate(ByteBuffer key) {
    return estimateHash(KeyHash.of(key));
  }

  /**
   * Estimates the count of the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @return the sum of the counts added for the key, or more, but never less
   */
  public final long estimate(DirectBuffer key) {
    return estimateHash(KeyHash.of(key));
  }

  /**
   * Estimates the count of the key in a slice of an Agrona buffer.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the sum of the counts added for the key, or more, but never less
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  public final long estimate(DirectBuffer key, int offset, int length) {
    return estimateHash(KeyHash.of(key, offset, length));
  }

  /**
   * Estimates the count of the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @return the sum of the counts added for the key, or more, but never less
   */
  public final long estimate(BytesStore<?, ?> key) {
    return estimateHash(KeyHash.of(key));
  }

  /**
   * Estimates the count of the key in a slice of Chronicle bytes.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @return the sum of the counts added for the key, or more, but never less
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  public final long estimate(BytesStore<?, ?> key, long offset, long length) {
    return estimateHash(KeyHash.of(key, offset, length));
  }

  /**
   * Estimates the count of a key that is already hashed.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @return the sum of the counts added for the key, or more, but never less
   */
  public final long estimateHash(long hash) {
    return handle.query((kernel, sketch, key) -> sketch.ownKind(kernel).estimate(key), this, hash);
  }

  /**
   * Adds 1 to the count of each key of a batch, as often as the key occurs in it.
   *
   * @param batch the keys, which stay in the batch
   * @throws IllegalArgumentException if this is a top-K, and the batch is not from a top-K's {@link
   *     #newBatch} or has a key that is too long; nothing is then counted
   */
  public final void addAll(KeyBatch batch) {
    handle.updateAll(
        batch.keys.keyForms(),
        (kernel, keys, unused) -> ((FrequencyKernel) kernel).addAll(keys),
        batch.keys,
        batch);
  }

  /**
   * Estimates the count of each key of a batch.
   *
   * @param batch the keys, which stay in the batch
   * @param results receives, at each key's index, its estimated count, which is never too low
   * @throws IllegalArgumentException if results is shorter than the batch
   */
  public final void estimateAll(KeyBatch batch, long[] results) {
    batch.keys.begin(results.length);
    handle.queryAll(
        (kernel, keys, out) -> ((FrequencyKernel) kernel).estimateAll(keys, out),
        batch.keys,
        results);
  }

  /**
   * {@return the sum of the counts added for all keys} This may read a whole row of counters, so it
   * is much slower than an estimate.
   */
  public final long total() {
    return read(kernel -> ownKind(kernel).total());
  }

  /**
   * Returns the range of the true count behind an estimate. This may read a whole row of counters.
   *
   * @param estimate a count that this sketch estimated for a key
   * @return a range that ends at the estimate, and starts {@link FrequencySpec#epsilon} times
   *     {@link #total} below it, or at 0. The true count is lower with a probability of at most
   *     {@link FrequencySpec#delta}
   */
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
