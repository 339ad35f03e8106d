package io.sketchbook;

import io.sketchbook.format.KeyHash;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A filter from which keys can be removed. A {@link FingerprintSet} removes a key at once, and any
 * key is safe to remove. A {@link CountingBloomFilter} undoes one add at a time.
 */
public interface RemovableFilter extends ReadableFilter {
  /**
   * Removes a string key. A counting filter undoes one add, and must be given only keys that were
   * added, or other keys vanish.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   */
  default boolean remove(String key) {
    return removeHash(KeyHash.of(key));
  }

  /**
   * Removes a numeric key. A counting filter undoes one add, and must be given only keys that were
   * added, or other keys vanish.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   */
  default boolean remove(long key) {
    return removeHash(KeyHash.of(key));
  }

  /**
   * Removes a UUID key. A counting filter undoes one add, and must be given only keys that were
   * added, or other keys vanish.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   */
  default boolean remove(UUID key) {
    return removeHash(KeyHash.of(key));
  }

  /**
   * Removes a composite key. A counting filter undoes one add, and must be given only keys that
   * were added, or other keys vanish.
   *
   * @param key the key's parts, which may be cleared and reused after the call
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   * @throws IllegalArgumentException if the key has no parts
   */
  default boolean remove(Key key) {
    return removeHash(Key.hashOf(key));
  }

  /**
   * Removes the key in a byte array. A counting filter undoes one add, and must be given only keys
   * that were added, or other keys vanish.
   *
   * @param key the bytes of the key
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   */
  default boolean remove(byte[] key) {
    return removeHash(KeyHash.of(key));
  }

  /**
   * Removes the key in a slice of an array. A counting filter undoes one add, and must be given
   * only keys that were added, or other keys vanish.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  default boolean remove(byte[] key, int offset, int length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /**
   * Removes the key in a byte buffer. A counting filter undoes one add, and must be given only keys
   * that were added, or other keys vanish.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped
   */
  default boolean remove(ByteBuffer key) {
    return removeHash(KeyHash.of(key));
  }

  /**
   * Removes the key in an Agrona buffer. A counting filter undoes one add, and must be given only
   * keys that were added, or other keys vanish.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   */
  default boolean remove(DirectBuffer key) {
    return removeHash(KeyHash.of(key));
  }

  /**
   * Removes the key in a slice of an Agrona buffer. A counting filter undoes one add, and must be
   * given only keys that were added, or other keys vanish.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  default boolean remove(DirectBuffer key, int offset, int length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /**
   * Removes the key in Chronicle bytes. A counting filter undoes one add, and must be given only
   * keys that were added, or other keys vanish.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   */
  default boolean remove(BytesStore<?, ?> key) {
    return removeHash(KeyHash.of(key));
  }

  /**
   * Removes the key in a slice of Chronicle bytes. A counting filter undoes one add, and must be
   * given only keys that were added, or other keys vanish.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  default boolean remove(BytesStore<?, ?> key, long offset, long length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /**
   * Removes a key that is already hashed. A counting filter undoes one add, and must be given only
   * keys that were added, or other keys vanish.
   *
   * @param hash the result of {@link KeyHash#of(String) KeyHash.of} or {@link Key#hash}, never a
   *     raw id
   * @return true if the key seemed present; false, with nothing changed, if it is certainly absent
   */
  boolean removeHash(long hash);

  /**
   * Removes each key of a batch, in order. A counting filter undoes one add, and must be given only
   * keys that were added, or other keys vanish.
   *
   * @param batch the keys, which stay in the batch
   * @param results receives, at each key's index, true if the key seemed present, and false if it
   *     was certainly absent
   * @return the number of keys whose result is true
   * @throws IllegalArgumentException if results is shorter than the batch
   */
  int removeAll(KeyBatch batch, boolean[] results);
}
