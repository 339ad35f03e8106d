package io.sketchbook.internal.frequency;

import static io.sketchbook.format.internal.TopKLayout.KEY_BYTES_PER_WORD;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.sketchbook.format.KeyHash;
import io.sketchbook.offheap.Words;

/**
 * Gives the {@link KeyHash} of a key in a top-K's buffer, in place, since an add may not allocate.
 * It shows the hash function the low six bytes of each word as one run of bytes.
 */
final class BufferedKeyHash implements ByteAccess<Words> {
  private static final Hasher64 XXH3 = Hashing.xxh3_64();
  private static final BufferedKeyHash ACCESS = new BufferedKeyHash();

  private BufferedKeyHash() {}

  static long of(Words words, long firstWord, int length) {
    return XXH3.hashBytesToLong(words, firstWord / Long.BYTES * KEY_BYTES_PER_WORD, length, ACCESS);
  }

  @Override
  public byte getByte(Words words, long index) {
    return (byte) read(words, index, Byte.SIZE);
  }

  @Override
  public int getInt(Words words, long index) {
    return (int) read(words, index, Integer.SIZE);
  }

  @Override
  public long getLong(Words words, long index) {
    return read(words, index, Long.SIZE);
  }

  /** Returns at least this many bits, from the byte at the index on. */
  private static long read(Words words, long index, int bits) {
    long word = index / KEY_BYTES_PER_WORD * Long.BYTES;
    int skipped = (int) (index % KEY_BYTES_PER_WORD) * Byte.SIZE;
    long value = (words.getPlain(word) & Candidates.PAYLOAD) >>> skipped;
    for (int got = Candidates.PAYLOAD_BITS - skipped; got < bits; got += Candidates.PAYLOAD_BITS) {
      word += Long.BYTES;
      value |= (words.getPlain(word) & Candidates.PAYLOAD) << got;
    }
    return value;
  }
}
