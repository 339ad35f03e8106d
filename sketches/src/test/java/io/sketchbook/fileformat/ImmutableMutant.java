package io.sketchbook.fileformat;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyBatch;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.support.Golden;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/**
 * The golden immutable filter, damaged by a recipe. Any bytes are a recipe: the first holds the
 * flags below, and each 3 more are an edit: what, where and a value.
 */
final class ImmutableMutant {
  private static final int FIT_LENGTH = 1;

  /** The checksum is repaired if either bit is set, since no edit gets past it otherwise. */
  private static final int REPAIR = 2 | 4;

  private static final int HEADER = 28;
  private static final int MAX_LENGTH = 1 << 20;
  private static final int KEYS = 20;
  private static final byte[] ORIGINAL = Golden.resource(Golden.IMMUTABLE);

  private ImmutableMutant() {}

  /** Throws unless the library refuses the mutant, or answers from it, as the format page does. */
  static String outcomeOf(byte[] recipe) {
    byte[] bytes = bytesOf(recipe);
    ReferenceImmutable reference = new ReferenceImmutable(bytes);
    ImmutableFilter filter;
    try {
      filter = ImmutableFilter.wrap(ByteBuffer.wrap(bytes));
    } catch (SketchFormatException e) {
      assertThat(reference.isValid()).as("valid, despite %s", e).isFalse();
      return ReaderFuzzTarget.REFUSED;
    }
    assertThat(reference.isValid()).isTrue();
    KeyBatch batch = new KeyBatch(KEYS);
    new Random(Arrays.hashCode(recipe)).longs(KEYS).forEach(batch::addHash);
    boolean[] results = new boolean[KEYS];
    filter.mightContainAll(batch, results);
    for (int i = 0; i < KEYS; i++) {
      assertThat(filter.mightContainHash(batch.hash(i)))
          .isEqualTo(results[i])
          .isEqualTo(reference.contains(batch.hash(i)));
    }
    return ReaderFuzzTarget.WORKS;
  }

  private static byte[] bytesOf(byte[] recipe) {
    byte[] bytes = ORIGINAL.clone();
    for (int i = 1; i + 2 < recipe.length; i += 3) {
      int where = recipe[i + 1] & 0xFF;
      byte value = recipe[i + 2];
      switch (recipe[i] & 3) {
        case 0 -> bytes[where % HEADER] = value;
        case 1 -> bytes[13 + where % 4] = (byte) (value & 31); // The shape of the table.
        case 2 -> bytes[(where * bytes.length) >> 8] ^= value;
        default -> bytes = Arrays.copyOf(bytes, Math.max(HEADER, bytes.length + value));
      }
    }
    int flags = recipe.length == 0 ? 0 : recipe[0];
    long length = new ReferenceImmutable(bytes).length();
    if ((flags & FIT_LENGTH) != 0 && length >= HEADER && length <= MAX_LENGTH) {
      bytes = Arrays.copyOf(bytes, (int) length);
    }
    if ((flags & REPAIR) != 0) {
      int checksum = new ReferenceImmutable(bytes).checksum();
      ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).putInt(bytes.length - 4, checksum);
    }
    return bytes;
  }
}
