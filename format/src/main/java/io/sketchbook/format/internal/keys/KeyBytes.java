package io.sketchbook.format.internal.keys;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.dynatrace.hash4j.hashing.ByteAccess;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;

/**
 * Reads a key in place from a {@link ByteBuffer}, a {@link DirectBuffer} or a {@link BytesStore}.
 * An array is never hashed through this class. A key travels as its source, offset and length,
 * since an object for the three would be garbage.
 *
 * <p>One class serves all three. With one each, the calls inside the hash function would see three
 * receivers in a program that mixes key forms, and stop being inlined.
 */
public final class KeyBytes implements ByteAccess<Object> {
  public static final KeyBytes ANY = new KeyBytes();

  /** The source of a {@code long} key. It has no bytes in memory, so its value is its offset. */
  public static final Object LONG = new Object();

  public static final int UUID_BYTES = 2 * Long.BYTES;

  private static final int PAGE_BYTES = 4096;

  private static final VarHandle ARRAY_WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private KeyBytes() {}

  /**
   * Returns a byte of the key that starts at an offset in a source, which may also be {@link #LONG}
   * or a UUID.
   */
  public static byte byteOf(Object source, long offset, int index) {
    if (source == LONG) {
      return (byte) (offset >>> (index * Byte.SIZE));
    } else if (source instanceof UUID id) {
      long half = index < Long.BYTES ? id.getMostSignificantBits() : id.getLeastSignificantBits();
      return (byte) (Long.reverseBytes(half) >>> (index * Byte.SIZE));
    }
    return ANY.getByte(source, offset + index);
  }

  /** Returns up to 8 bytes of such a key, from an index on, as a little-endian number. */
  public static long wordOf(Object source, long offset, int from, int count) {
    long mask = count >= Long.BYTES ? -1 : (1L << (count * Byte.SIZE)) - 1;
    if (source == LONG) {
      return (offset >>> (from * Byte.SIZE)) & mask;
    } else if (source instanceof byte[] array && offset + from + Long.BYTES <= array.length) {
      return (long) ARRAY_WORD.get(array, (int) offset + from) & mask;
    }
    long word = 0;
    for (int i = 0; i < Math.min(count, Long.BYTES); i++) {
      word |= (byteOf(source, offset, from + i) & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }

  /** Copies such a key into an array. */
  public static void copy(Object source, long offset, int length, byte[] target, int start) {
    if (source instanceof byte[] array) {
      System.arraycopy(array, (int) offset, target, start, length);
    } else if (source instanceof DirectBuffer buffer) {
      buffer.getBytes((int) offset, target, start, length);
    } else {
      for (int i = 0; i < length; i++) {
        target[start + i] = byteOf(source, offset, i);
      }
    }
  }

  @Override
  public byte getByte(Object key, long index) {
    if (key instanceof byte[] array) {
      return array[(int) index];
    }
    if (key instanceof ByteBuffer buffer) {
      return buffer.get((int) index);
    }
    return key instanceof DirectBuffer buffer
        ? buffer.getByte((int) index)
        : ((BytesStore<?, ?>) key).readByte(index);
  }

  @Override
  public int getInt(Object key, long index) {
    if (key instanceof ByteBuffer buffer) {
      int value = buffer.getInt((int) index);
      return buffer.order() == LITTLE_ENDIAN ? value : Integer.reverseBytes(value);
    }
    if (key instanceof DirectBuffer buffer) {
      return buffer.getInt((int) index);
    }
    return crossesPage(index, Integer.BYTES)
        ? ByteAccess.super.getInt(key, index)
        : ((BytesStore<?, ?>) key).readInt(index);
  }

  @Override
  public long getLong(Object key, long index) {
    if (key instanceof ByteBuffer buffer) {
      long value = buffer.getLong((int) index);
      return buffer.order() == LITTLE_ENDIAN ? value : Long.reverseBytes(value);
    }
    if (key instanceof DirectBuffer buffer) {
      return buffer.getLong((int) index);
    }
    return crossesPage(index, Long.BYTES)
        ? ByteAccess.super.getLong(key, index)
        : ((BytesStore<?, ?>) key).readLong(index);
  }

  /** Chronicle maps a file in chunks of whole pages, and cannot read a word that lies in two. */
  private static boolean crossesPage(long index, int length) {
    return (index & (PAGE_BYTES - 1)) > PAGE_BYTES - length;
  }
}
