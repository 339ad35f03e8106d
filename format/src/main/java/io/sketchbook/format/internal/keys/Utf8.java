package io.sketchbook.format.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/**
 * Encodes strings into a buffer that each thread reuses.
 *
 * <p>A loop over {@code charAt} is a little quicker in a benchmark, but three times slower in a
 * program that has ever met a character beyond Latin-1, as {@code String.format} does.
 */
public final class Utf8 {
  /** A longer string gets a buffer of its own, so that no thread keeps a huge one. */
  private static final int MAX_REUSED_CHARS = 1 << 16;

  private static final int MAX_BYTES_PER_CHAR = 3;
  private static final ThreadLocal<Utf8> PER_THREAD = ThreadLocal.withInitial(Utf8::new);

  private final CharsetEncoder encoder =
      UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE);
  private CharBuffer chars = CharBuffer.allocate(0);
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  private Utf8() {}

  /** Returns a buffer whose array starts with the key's bytes, until this thread's next call. */
  public static ByteBuffer encode(CharSequence key) {
    return requireNonNull(key, "key").length() > MAX_REUSED_CHARS
        ? ByteBuffer.wrap(key.toString().getBytes(UTF_8))
        : PER_THREAD.get().reuse(key);
  }

  private ByteBuffer reuse(CharSequence text) {
    int length = text.length();
    if (length > chars.capacity()) {
      chars = CharBuffer.allocate(2 * length);
      bytes = ByteBuffer.allocate(MAX_BYTES_PER_CHAR * chars.capacity());
    }
    if (text instanceof String string) {
      string.getChars(0, length, chars.array(), 0);
    } else {
      for (int i = 0; i < length; i++) {
        chars.array()[i] = text.charAt(i);
      }
    }
    encoder.encode(chars.clear().limit(length), bytes.clear(), true);
    return bytes.flip();
  }
}
