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

  /** Hashes the bytes that {@code key.getBytes(UTF_8)} would give. */
  public static long of(String key) {
    ByteBuffer utf8 = Utf8.encode(key);
    return XXH3.hashBytesToLong(utf8.array(), utf8.arrayOffset(), utf8.limit());
  }

  /** Hashes the 8 little-endian bytes of a number. */
  public static long of(long key) {
    return XXH3.hashLongToLong(key);
  }

  /** Hashes the 16 bytes of a UUID, most significant first. */
  public static long of(UUID key) {
    return XXH3.hashLongLongToLong(
        Long.reverseBytes(requireNonNull(key, "key").getMostSignificantBits()),
        Long.reverseBytes(key.getLeastSignificantBits()));
  }

  /** Hashes a whole array. */
  public static long of(byte[] key) {
    return XXH3.hashBytesToLong(key, 0, requireNonNull(key, "key").length);
  }

  /** Hashes a slice of an array. */
  public static long of(byte[] key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, requireNonNull(key, "key").length);
    return XXH3.hashBytesToLong(key, offset, length);
  }

  /** Hashes the bytes from the position to the limit. */
  public static long of(ByteBuffer key) {
    if (requireNonNull(key, "key").position() == key.capacity() && key.capacity() > 0) {
      throw new IllegalArgumentException(
          "the key's buffer is at its end, so the key would be empty; flip() it after writing, or pass its slice() if you mean the empty key");
    }
    return key.hasArray()
        ? XXH3.hashBytesToLong(key.array(), key.arrayOffset() + key.position(), key.remaining())
        : XXH3.hashBytesToLong(key, key.position(), key.remaining(), KeyBytes.ANY);
  }

  /** Hashes a whole buffer, up to its capacity. */
  public static long of(DirectBuffer key) {
    return of(key, 0, requireNonNull(key, "key").capacity());
  }

  /** Hashes a slice of a buffer. */
  public static long of(DirectBuffer key, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, requireNonNull(key, "key").capacity());
    return XXH3.hashBytesToLong(key, offset, length, KeyBytes.ANY);
  }

  /** Hashes the bytes from the read position to the read limit. */
  public static long of(BytesStore<?, ?> key) {
    return of(key, requireNonNull(key, "key").readPosition(), key.readRemaining());
  }

  /** Hashes a slice that lies below the read limit. */
  public static long of(BytesStore<?, ?> key, long offset, long length) {
    requireNonNull(key, "key");
    Objects.checkFromIndexSize(offset - key.start(), length, key.readLimit() - key.start());
    return XXH3.hashBytesToLong(key, offset, length, KeyBytes.ANY);
  }
}
