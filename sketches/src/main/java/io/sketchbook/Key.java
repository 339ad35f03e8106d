package io.sketchbook;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.format.internal.keys.KeyBytes;
import io.sketchbook.format.internal.keys.PartFrame;
import io.sketchbook.format.internal.keys.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;

/**
 * A key of several parts, such as a tenant and an id, that is encoded alike in every process.
 *
 * <pre>{@code
 * Key key = new Key();
 * seen.add(key.clear().add(tenant).add(orderId));
 * }</pre>
 *
 * <p>A key of one part is the same key as that part alone. Several parts are framed, so ("ab", "c")
 * differs from ("a", "bc"), and from every string. A key is reusable, and not thread-safe. It
 * allocates only when it outgrows its buffer.
 */
public final class Key {
  /** The most bytes that a key can have, counting 5 for the frame of each part. */
  public static final int MAX_LENGTH = 1 << 30;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private byte[] bytes = new byte[128];
  private int end;
  private int parts;
  private boolean startsWithLong;

  /** Creates a key with no parts. Add at least one before passing it to a sketch. */
  public Key() {}

  /**
   * Removes all parts, so that the object can be reused for another key.
   *
   * @return this key
   */
  public Key clear() {
    end = 0;
    parts = 0;
    startsWithLong = false;
    return this;
  }

  /**
   * Appends text as the next part.
   *
   * @param part the text, taken as its UTF-8 bytes. A Chronicle {@link BytesStore} is taken as its
   *     readable bytes, unchanged
   * @return this key
   * @throws IllegalArgumentException if the key would exceed {@link #MAX_LENGTH}
   */
  public Key add(CharSequence part) {
    requireNonNull(part, "part");
    if (!(part instanceof String) && part instanceof BytesStore<?, ?> store) {
      return append(store, store.readPosition(), store.readRemaining());
    }
    ByteBuffer utf8 = Utf8.encode(part);
    return append(utf8.array(), utf8.arrayOffset(), utf8.limit());
  }

  /**
   * Appends a number as the next part.
   *
   * @param part the number, taken as 8 little-endian bytes, so 42 and "42" are different parts
   * @return this key
   * @throws IllegalArgumentException if the key would exceed {@link #MAX_LENGTH}
   */
  public Key add(long part) {
    reserve(Long.BYTES);
    LONG.set(bytes, end, part);
    startsWithLong |= parts == 0;
    return endPart(Long.BYTES);
  }

  /**
   * Appends a UUID as the next part.
   *
   * @param part the UUID, taken as 16 big-endian bytes, so it differs from its string form
   * @return this key
   * @throws IllegalArgumentException if the key would exceed {@link #MAX_LENGTH}
   */
  public Key add(UUID part) {
    requireNonNull(part, "part");
    reserve(KeyBytes.UUID_BYTES);
    LONG.set(bytes, end, Long.reverseBytes(part.getMostSignificantBits()));
    LONG.set(bytes, end + Long.BYTES, Long.reverseBytes(part.getLeastSignificantBits()));
    return endPart(KeyBytes.UUID_BYTES);
  }

  /**
   * Appends a byte array as the next part.
   *
   * @param part the bytes, which are copied
   * @return this key
   * @throws IllegalArgumentException if the key would exceed {@link #MAX_LENGTH}
   */
  public Key add(byte[] part) {
    return add(part, 0, requireNonNull(part, "part").length);
  }

  /**
   * Appends a slice of an array as the next part.
   *
   * @param part the array, from which the slice is copied
   * @param offset the index of the part's first byte
   * @param length the number of bytes in the part
   * @return this key
   * @throws IllegalArgumentException if the key would exceed {@link #MAX_LENGTH}
   * @throws IndexOutOfBoundsException if the slice is not within the array
   */
  public Key add(byte[] part, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, requireNonNull(part, "part").length);
    return append(part, offset, length);
  }

  /**
   * {@return the {@link KeyHash} of the key's bytes, for {@code addHash} and the like on any
   * sketch}
   *
   * @throws IllegalArgumentException if the key has no parts
   */
  public long hash() {
    return KeyHash.of(bytes, 0, length());
  }

  /**
   * {@return a copy of the key's bytes, as {@link TopK.Entry#key} would report them}
   *
   * @throws IllegalArgumentException if the key has no parts
   */
  public byte[] toByteArray() {
    return Arrays.copyOf(bytes, length());
  }

  static long hashOf(Key key) {
    return requireNonNull(key, "key").hash();
  }

  byte[] bytes() {
    return bytes;
  }

  /** Every part is written with its frame, which a key of one part leaves out. */
  int length() {
    if (parts == 0) {
      throw new IllegalArgumentException("the key has no parts; add at least one after clear()");
    }
    return parts == 1 ? end - PartFrame.BYTES : end;
  }

  /** Returns the key's form, as a flag of the state word. */
  int form() {
    return parts == 1 && startsWithLong ? StateWord.LONG_KEYS : StateWord.BYTE_KEYS;
  }

  private Key append(Object source, long offset, long length) {
    reserve(length);
    KeyBytes.copy(source, offset, (int) length, bytes, end);
    return endPart((int) length);
  }

  private void reserve(long length) {
    long needed = end + length + PartFrame.BYTES;
    if (needed > bytes.length) {
      Require.inRange("the length of the key in bytes", needed, 0, MAX_LENGTH);
      bytes = Arrays.copyOf(bytes, (int) Math.min(2 * needed, MAX_LENGTH));
    }
  }

  private Key endPart(int length) {
    PartFrame.write(bytes, end, length);
    end += length + PartFrame.BYTES;
    parts++;
    return this;
  }
}
