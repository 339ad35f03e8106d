package io.sketchbook;

import static io.sketchbook.format.internal.StateWord.BYTE_KEYS;
import static java.util.Objects.requireNonNull;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.format.internal.keys.Utf8;
import io.sketchbook.internal.batch.Batch;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A list of keys, each hashed once, to add to or look up in any number of sketches. On a large
 * sketch a batch is faster than single calls, because its cache misses overlap; a few hundred keys
 * are enough for that. A batch is reusable, and not thread-safe.
 */
public final class KeyBatch {
  /** The most keys that a batch can hold. */
  public static final int MAX_CAPACITY = 1 << 24;

  final Batch keys;

  /**
   * Creates an empty batch that keeps only the hashes of its keys. To add keys to a top-K, which
   * needs their bytes, use that sketch's {@link Sketch#newBatch} instead.
   *
   * @param capacity the most keys that the batch can hold
   * @throws IllegalArgumentException if the capacity is not from 1 to {@link #MAX_CAPACITY}
   */
  public KeyBatch(int capacity) {
    this(capacity, 0);
  }

  /** Keeps the bytes of the keys too, unless their maximum length is 0. */
  KeyBatch(int capacity, int maxKeyBytes) {
    Require.inRange("the capacity of a batch", capacity, 1, MAX_CAPACITY);
    keys = new Batch(capacity, maxKeyBytes);
  }

  /**
   * Appends a string key to the batch.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   */
  public void add(String key) {
    ByteBuffer utf8 = Utf8.encode(key);
    add(utf8.array(), utf8.arrayOffset(), utf8.limit());
  }

  /**
   * Appends a numeric key to the batch.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @throws IllegalStateException if the batch is full
   */
  public void add(long key) {
    keys.addLong(key);
  }

  /**
   * Appends a UUID key to the batch.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   */
  public void add(UUID key) {
    keys.add(KeyHash.of(key), BYTE_KEYS, key, 0, KeyBytes.UUID_BYTES);
  }

  /**
   * Appends a composite key to the batch.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the key has no parts, or if the batch is for a top-K and
   *     the key is too long
   */
  public void add(Key key) {
    keys.add(Key.hashOf(key), key.form(), key.bytes(), 0, key.length());
  }

  /**
   * Appends the key in a byte array to the batch.
   *
   * @param key the bytes of the key
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   */
  public void add(byte[] key) {
    add(key, 0, requireNonNull(key, "key").length);
  }

  /**
   * Appends the key in a slice of an array to the batch.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public void add(byte[] key, int offset, int length) {
    keys.add(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /**
   * Appends the key in a byte buffer to the batch.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped, or if the batch is for a top-K and the key is too long
   */
  public void add(ByteBuffer key) {
    keys.add(KeyHash.of(key), BYTE_KEYS, key, key.position(), key.remaining());
  }

  /**
   * Appends the key in an Agrona buffer to the batch.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   */
  public void add(DirectBuffer key) {
    add(key, 0, requireNonNull(key, "key").capacity());
  }

  /**
   * Appends the key in a slice of an Agrona buffer to the batch.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  public void add(DirectBuffer key, int offset, int length) {
    keys.add(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /**
   * Appends the key in Chronicle bytes to the batch.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   */
  public void add(BytesStore<?, ?> key) {
    add(key, requireNonNull(key, "key").readPosition(), key.readRemaining());
  }

  /**
   * Appends the key in a slice of Chronicle bytes to the batch.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @throws IllegalStateException if the batch is full
   * @throws IllegalArgumentException if the batch is for a top-K and the key is too long
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  public void add(BytesStore<?, ?> key, long offset, long length) {
    keys.add(KeyHash.of(key, offset, length), BYTE_KEYS, key, offset, length);
  }

  /**
   * Appends a key that is already hashed to the batch.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @throws IllegalStateException if the batch is full
   * @throws UnsupportedOperationException if the batch is for a top-K, which needs the key's bytes
   */
  public void addHash(long hash) {
    addHash(hash, KeyForm.HASH);
  }

  /**
   * Appends a key that is already hashed to the batch, and records the form that it had.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @param form the form of the original key, for {@link Sketch#keyForms} to report
   * @throws IllegalStateException if the batch is full
   * @throws UnsupportedOperationException if the batch is for a top-K, which needs the key's bytes
   */
  public void addHash(long hash, KeyForm form) {
    keys.addHash(hash, form.flag);
  }

  /**
   * {@return the {@link KeyHash} of one key of the batch}
   *
   * @param index the key's position in the order of appending, from 0
   * @throws IndexOutOfBoundsException if the batch has no key at that index
   */
  public long hash(int index) {
    return keys.hash(index);
  }

  /** {@return the number of keys in the batch, repeats included} */
  public int size() {
    return keys.size();
  }

  /** {@return the most keys that the batch can hold} */
  public int capacity() {
    return keys.capacity();
  }

  /** {@return true if the batch has no keys} */
  public boolean isEmpty() {
    return size() == 0;
  }

  /**
   * {@return true if the batch is at its capacity, and must be cleared before it takes another key}
   */
  public boolean isFull() {
    return size() == capacity();
  }

  /**
   * Removes all keys, so that the batch can be reused. Passing a batch to a sketch does not clear
   * it.
   */
  public void clear() {
    keys.clear();
  }
}
