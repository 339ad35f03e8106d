package io.sketchbook.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/** Encodes strings into a buffer that each thread reuses. */
public final class Utf8 {
  /** A longer string gets a buffer of its own, so that no thread keeps a huge one. */
  private static final int MAX_REUSED_CHARS = 1 << 16;

  private static final int MAX_BYTES_PER_CHAR = 3;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final ThreadLocal<Utf8> PER_THREAD = ThreadLocal.withInitial(Utf8::new);

  private final CharsetEncoder encoder =
      UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE);
  private CharBuffer chars = CharBuffer.allocate(0);
  private byte[] array = new byte[Long.BYTES];
  private ByteBuffer bytes = ByteBuffer.wrap(array);

  private Utf8() {}

  /** Returns a buffer whose array starts with the text's bytes, until this thread's next call. */
  public static ByteBuffer encode(String text) {
    return text.length() > MAX_REUSED_CHARS
        ? ByteBuffer.wrap(text.getBytes(UTF_8))
        : PER_THREAD.get().reuse(text);
  }

  private ByteBuffer reuse(String text) {
    int length = text.length();
    if (length > chars.capacity()) {
      chars = CharBuffer.allocate(2 * length);
      array = new byte[MAX_BYTES_PER_CHAR * chars.capacity() + Long.BYTES];
      bytes = ByteBuffer.wrap(array);
    }
    if (copyIfAscii(text, length)) {
      return bytes.clear().limit(length);
    }
    text.getChars(0, length, chars.array(), 0);
    encoder.encode(chars.clear().limit(length), bytes.clear(), true);
    return bytes.flip();
  }

  /** Takes half the encoder's time on a URL. */
  @SuppressWarnings("deprecation") // That getBytes copies the low byte of each char, as we want.
  private boolean copyIfAscii(String text, int length) {
    // The JIT drops this loop for a string that is stored as bytes, and the copy is then a memcpy.
    for (int i = 0; i < length; i++) {
      if (text.charAt(i) > 0xFF) {
        return false;
      }
    }
    text.getBytes(0, length, array, 0);
    int whole = length & -Long.BYTES;
    long seen = (long) LONGS.get(array, whole) & ~(-1L << (length * Byte.SIZE));
    for (int i = 0; i < whole; i += Long.BYTES) {
      seen |= (long) LONGS.get(array, i);
    }
    return (seen & HIGH_BITS) == 0;
  }
}
