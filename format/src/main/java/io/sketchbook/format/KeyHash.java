package io.sketchbook.format;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.format.internal.keys.Utf8;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * Turns a key into the one 64-bit hash that every sketch works from: XXH3-64 of its bytes, with
 * seed 0. A key hashed once serves any number of sketches, whatever their own seeds.
 *
 * <p>The same bytes are the same key in every form. No method allocates, or moves a position.
 */
public final class KeyHash {
  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  private KeyHash() {}

  /**
   * Hashes a string key.
   *
   * @param key the text, taken as its UTF-8 bytes
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   */
  public static long of(String key) {
    ByteBuffer utf8 = Utf8.encode(key);
    return XXH3.hashBytesToLong(utf8.array(), utf8.arrayOffset(), utf8.limit());
  }

  /**
   * Hashes a numeric key.
   *
   * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   */
  public static long of(long key) {
    return XXH3.hashLongToLong(key);
  }

  /**
   * Hashes a UUID key.
   *
   * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   */
  public static long of(UUID key) {
    return XXH3.hashLongLongToLong(
        Long.reverseBytes(requireNonNull(key, "key").getMostSignificantBits()),
        Long.reverseBytes(key.getLeastSignificantBits()));
  }

  /**
   * Hashes the key in a byte array.
   *
   * @param key the bytes of the key
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   */
  public static long of(byte[] key) {
    return XXH3.hashBytesToLong(key, 0, requireNonNull(key, "key").length);
  }

  /**
   * Hashes the key in a slice of an array.
   *
   * @param key the array that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public static long of(byte[] key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, requireNonNull(key, "key").length);
    return XXH3.hashBytesToLong(key, offset, length);
  }

  /**
   * Hashes the key in a byte buffer.
   *
   * @param key the bytes from the position to the limit; the position does not move
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   * @throws IllegalArgumentException if the buffer is at its end, as when it was filled and not
   *     flipped
   */
  public static long of(ByteBuffer key) {
    if (requireNonNull(key, "key").position() == key.capacity() && key.capacity() > 0) {
      throw new IllegalArgumentException(
          "the key's buffer is at its end, so the key would be empty; flip() it after writing, or pass its slice() if you mean the empty key");
    }
    return key.hasArray()
        ? XXH3.hashBytesToLong(key.array(), key.arrayOffset() + key.position(), key.remaining())
        : XXH3.hashBytesToLong(key, key.position(), key.remaining(), KeyBytes.ANY);
  }

  /**
   * Hashes the key in an Agrona buffer.
   *
   * @param key the bytes from index 0 to the buffer's capacity
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   */
  public static long of(DirectBuffer key) {
    return of(key, 0, requireNonNull(key, "key").capacity());
  }

  /**
   * Hashes the key in a slice of an Agrona buffer.
   *
   * @param key the buffer that holds the key
   * @param offset the index of the key's first byte
   * @param length the number of bytes in the key
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   * @throws IndexOutOfBoundsException if the slice is not within the buffer
   */
  public static long of(DirectBuffer key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, requireNonNull(key, "key").capacity());
    return XXH3.hashBytesToLong(key, offset, length, KeyBytes.ANY);
  }

  /**
   * Hashes the key in Chronicle bytes.
   *
   * @param key the bytes from the read position to the read limit; the position does not move
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   */
  public static long of(BytesStore<?, ?> key) {
    return of(key, requireNonNull(key, "key").readPosition(), key.readRemaining());
  }

  /**
   * Hashes the key in a slice of Chronicle bytes.
   *
   * @param key the bytes store that holds the key
   * @param offset the absolute offset of the key's first byte
   * @param length the number of bytes in the key
   * @return the XXH3-64 hash of the key's bytes, for {@code addHash} and the like on any sketch
   * @throws IndexOutOfBoundsException if the slice is not between the start and the read limit
   */
  public static long of(BytesStore<?, ?> key, long offset, long length) {
    requireNonNull(key, "key");
    Objects.checkFromIndexSize(offset - key.start(), length, key.readLimit() - key.start());
    return XXH3.hashBytesToLong(key, offset, length, KeyBytes.ANY);
  }
}
