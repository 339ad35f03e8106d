package io.sketchbook;

import io.sketchbook.format.KeyHash;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/** A set that can be asked for a key. It may wrongly hold a key, but never wrongly lacks one. */
public interface ReadableFilter {
  /** Looks for the UTF-8 of a string. */
  default boolean mightContain(String key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for the 8 little-endian bytes of a number. */
  default boolean mightContain(long key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for the 16 bytes of a UUID, most significant first. */
  default boolean mightContain(UUID key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a key of one or more parts. */
  default boolean mightContain(Key key) {
    return mightContainHash(Key.hashOf(key));
  }

  /** Looks for a whole array. */
  default boolean mightContain(byte[] key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a slice of an array. */
  default boolean mightContain(byte[] key, int offset, int length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /** Looks for the bytes from the position to the limit. */
  default boolean mightContain(ByteBuffer key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a whole buffer. */
  default boolean mightContain(DirectBuffer key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a slice of a buffer. */
  default boolean mightContain(DirectBuffer key, int offset, int length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /** Looks for the bytes from the read position to the read limit. */
  default boolean mightContain(BytesStore<?, ?> key) {
    return mightContainHash(KeyHash.of(key));
  }

  /** Looks for a slice of a store. */
  default boolean mightContain(BytesStore<?, ?> key, long offset, long length) {
    return mightContainHash(KeyHash.of(key, offset, length));
  }

  /** Looks for a key that {@link KeyHash} has hashed. */
  boolean mightContainHash(long hash);

  /** Puts the answer for each key at its index in results, and returns how many are true. */
  int mightContainAll(KeyBatch batch, boolean[] results);
}
