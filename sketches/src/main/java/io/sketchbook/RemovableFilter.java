package io.sketchbook;

import io.sketchbook.format.KeyHash;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * A filter from which keys can be removed. {@code remove} returns false, and changes nothing, for a
 * key that is certainly absent.
 */
public interface RemovableFilter extends ReadableFilter {
  /** Removes the UTF-8 of a string. */
  default boolean remove(String key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes the 8 little-endian bytes of a number. */
  default boolean remove(long key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes the 16 bytes of a UUID, most significant first. */
  default boolean remove(UUID key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a key of one or more parts. */
  default boolean remove(Key key) {
    return removeHash(Key.hashOf(key));
  }

  /** Removes a whole array. */
  default boolean remove(byte[] key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a slice of an array. */
  default boolean remove(byte[] key, int offset, int length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /** Removes the bytes from the position to the limit. */
  default boolean remove(ByteBuffer key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a whole buffer. */
  default boolean remove(DirectBuffer key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a slice of a buffer. */
  default boolean remove(DirectBuffer key, int offset, int length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /** Removes the bytes from the read position to the read limit. */
  default boolean remove(BytesStore<?, ?> key) {
    return removeHash(KeyHash.of(key));
  }

  /** Removes a slice of a store. */
  default boolean remove(BytesStore<?, ?> key, long offset, long length) {
    return removeHash(KeyHash.of(key, offset, length));
  }

  /** Removes a key that {@link KeyHash} has hashed. */
  boolean removeHash(long hash);

  /** Puts what {@code remove} says for each key at its index in results, and counts the trues. */
  int removeAll(KeyBatch batch, boolean[] results);
}
