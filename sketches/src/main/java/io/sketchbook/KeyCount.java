package io.sketchbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key, or the name of a group, and its estimated count. Two are equal if both of those are. */
public class KeyCount {
  private final byte[] key;
  private final long count;

  KeyCount(byte[] key, long count) {
    this.key = key;
    this.count = count;
  }

  /**
   * {@return a copy of the key's bytes} A key that was added as a {@code long} has 8, in
   * little-endian order.
   */
  public final byte[] key() {
    return key.clone();
  }

  /** {@return the key decoded as UTF-8} For a key that was not added as text, use {@link #key}. */
  public final String text() {
    return new String(key, UTF_8);
  }

  /** {@return the estimated count} */
  public final long count() {
    return count;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof KeyCount entry && count == entry.count && Arrays.equals(key, entry.key);
  }

  @Override
  public final int hashCode() {
    return 31 * Arrays.hashCode(key) + Long.hashCode(count);
  }

  @Override
  public final String toString() {
    return text() + "=" + count;
  }
}
