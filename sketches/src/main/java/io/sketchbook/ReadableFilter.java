package io.sketchbook;

import io.sketchbook.format.KeyHash;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A set of keys that can be queried. It may report a key that was never added, which is a false
 * positive, but never misses a key that it holds.
 */
public interface ReadableFilter {
  /**
   * Tests whether the filter might contain a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   */
  default boolean mightContain(String key) {
    return mightContainHash(KeyHash.of(key));
  }

  /**
   * Tests whether the filter might contain a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   */
  default boolean mightContain(long key) {
    return mightContainHash(KeyHash.of(key));
  }

  /**
   * Tests whether the filter might contain a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   */
  default boolean mightContain(UUID key) {
    return mightContainHash(KeyHash.of(key));
  }

  /**
   * Tests whether the filter might contain a composite key.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   * @throws IllegalArgumentException if the key has no parts
   */
  default boolean mightContain(Key key) {
    return mightContainHash(Key.hashOf(key));
  }

  /**
   * Tests whether the filter might contain the key in a byte array.
   *
   * @param key the bytes of the key
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   */
  default boolean mightContain(byte[] key) {
    return mightContainHash(KeyHash.of(key));
  }

  /**
   * Tests whether the filter might contain the key in a slice of an array.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  default boolean mightContain(byte[] key, int offset, int length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /**
   * Tests whether the filter might contain the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped
   */
  default boolean mightContain(ByteBuffer key) {
    return mightContainHash(KeyHash.of(key));
  }

  /**
   * Tests whether the filter might contain the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   */
  default boolean mightContain(DirectBuffer key) {
    return mightContainHash(KeyHash.of(key));
  }

  /**
   * Tests whether the filter might contain the key in a slice of an Agrona buffer.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  default boolean mightContain(DirectBuffer key, int offset, int length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /**
   * Tests whether the filter might contain the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   */
  default boolean mightContain(BytesStore<?, ?> key) {
    return mightContainHash(KeyHash.of(key));
  }

  /**
   * Tests whether the filter might contain the key in a slice of Chronicle bytes.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  default boolean mightContain(BytesStore<?, ?> key, long offset, long length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /**
   * Tests whether the filter might contain a key that is already hashed.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @return false if the key is certainly absent; true if it is present, or is a false positive
   */
  boolean mightContainHash(long hash);

  /**
   * Tests whether the filter might contain each key of a batch.
   *
   * @param batch the keys, which stay in the batch
   * @param results receives, at each key's index, false if the key is certainly absent, and true if
   *     it is present or a false positive
   * @return the number of keys whose result is true
   * @throws IllegalArgumentException if results is shorter than the batch
   */
  int mightContainAll(KeyBatch batch, boolean[] results);
}
