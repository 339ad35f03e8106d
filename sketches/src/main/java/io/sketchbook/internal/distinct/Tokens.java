package io.sketchbook.internal.distinct;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.offheap.Words;
import java.util.Arrays;

/**
 * A fixed table of tokens, two to a word, with linear probing. A token (Ertl, 2024) is the 32 bits
 * of a hash that decide its effect on registers of any precision. It is stored plus 1, so that 0 is
 * an empty place. A place never changes its token, so a table holds none twice.
 */
final class Tokens {
  /** A table counts as full for a token that finds no place in this many words. */
  static final int WINDOW_WORDS = 32;

  private static final long HALF = (1L << Integer.SIZE) - 1;
  private static final int MAX_RANK = 38;
  private static final int RANK_MASK = 63;

  /** Two keys have the same token with the chance of one in this many. */
  private static final double ODDS_OF_A_COLLISION = 3.0 * (1 << 26);

  private Tokens() {}

  static long storedFor(long hash) {
    return (UltraLogLog.computeToken(hash) & HALF) + 1;
  }

  static boolean isValid(int token) {
    return (token & RANK_MASK) <= MAX_RANK;
  }

  /** Returns a hash that has this token. */
  static long hashOf(int token) {
    return (long) (token & ~RANK_MASK) << Integer.SIZE | ((1L << MAX_RANK) - 1) >>> token;
  }

  /** Returns the number of keys that most likely gave this many distinct tokens. */
  static double keysFor(int tokens) {
    return tokens + tokens * (tokens - 1.0) / (2 * ODDS_OF_A_COLLISION);
  }

  /** Returns the most distinct tokens from which a group's estimate is made without registers. */
  static int limit(int precision) {
    return Math.max(16, 1 << precision >> 4);
  }

  /** Says whether this many tokens, of which some may be alike, may give an estimate. */
  static boolean mayReach(long tokens, int limit, long estimate) {
    return tokens > limit || Math.round(keysFor((int) tokens)) >= estimate;
  }

  /**
   * Orders tokens so that none lies far from its home, even in a nearly full table of this many
   * words: by their homes, round the table from a word into which no earlier one spills.
   */
  static int[] inOrderOfHomes(int[] tokens, long size) {
    long[] order = new long[tokens.length];
    Arrays.setAll(order, i -> homeOf(storedFor(hashOf(tokens[i])), size) << Integer.SIZE | i);
    Arrays.sort(order);
    int first = 0;
    for (int i = 1; i < order.length; i++) {
      long placesBetween = 2 * ((order[i] >>> Integer.SIZE) - (order[first] >>> Integer.SIZE));
      first = placesBetween > i - first ? i : first;
    }
    int[] ordered = new int[tokens.length];
    for (int i = 0; i < ordered.length; i++) {
      ordered[i] = tokens[(int) order[(first + i) % order.length]];
    }
    return ordered;
  }

  static long homeOf(long stored, long size) {
    return Remix.below(Remix.respread(stored), size);
  }

  /** Says whether the table of this many words has the token, if need be by putting it there. */
  static boolean put(Words words, long start, long size, long stored) {
    long index = homeOf(stored, size);
    for (long left = Math.min(size, WINDOW_WORDS); left > 0; left--) {
      long offset = start + index * Long.BYTES;
      long word = words.getPlain(offset);
      while (true) {
        if ((word & HALF) == stored || word >>> Integer.SIZE == stored) {
          return true;
        } else if (word >>> Integer.SIZE != 0) {
          break;
        } else if (words.compareAndSet(offset, word, word << Integer.SIZE | stored)) {
          return true;
        }
        word = words.getVolatile(offset);
      }
      index = index + 1 == size ? 0 : index + 1;
    }
    return false;
  }

  static long count(Words words, long start, long size) {
    long count = 0;
    for (long index = 0; index < size; index++) {
      long word = words.getPlain(start + index * Long.BYTES);
      count += Long.signum(word & HALF) + Long.signum(word >>> Integer.SIZE);
    }
    return count;
  }
}
