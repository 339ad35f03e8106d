package io.sketchbook;

import io.sketchbook.format.Remix;
import io.sketchbook.offheap.Words;

/**
 * Brings the cache lines of keys near, in a table of equal parts with one place for a key in each.
 *
 * <p>Java has no prefetch instruction. This reads a word of each line instead, in loops so short
 * that the processor has many of the cache misses under way at once.
 */
final class Prefetcher {
  /** Up to here, lines are near enough that prefetching them costs more than it saves. */
  private static final long CACHED_BYTES = 2 << 20;

  private final Words words;
  private final long start;
  private final long places;
  private final int placeBytes;
  private final int parts;
  private final long salt;

  @SuppressWarnings("UnusedVariable") // Written so that the JIT keeps the reads.
  private long sink;

  Prefetcher(Words words, long start, long places, int placeBytes, int parts, long salt) {
    this.words = words;
    this.start = start;
    this.places = places;
    this.placeBytes = placeBytes;
    this.parts = places * placeBytes * parts > CACHED_BYTES ? parts : 0;
    this.salt = salt;
  }

  void allParts(long hash) {
    if (parts > 1) {
      long sum = 0;
      for (int part = 0; part < parts; part++) {
        sum += touch(hash, part);
      }
      keep(sum);
    }
  }

  void allParts(long[] hashes, int from, int to) {
    for (int part = 0; part < parts; part++) {
      onePart(hashes, from, to, part);
    }
  }

  void firstPart(long[] hashes, int from, int to) {
    if (parts > 0) {
      onePart(hashes, from, to, 0);
    }
  }

  void laterParts(long[] hashes, int[] indexes, int count) {
    long sum = 0;
    for (int part = 1; part < parts; part++) {
      for (int i = 0; i < count; i++) {
        sum += touch(hashes[indexes[i]], part);
      }
    }
    keep(sum);
  }

  private void onePart(long[] hashes, int from, int to, int part) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += touch(hashes[i], part);
    }
    keep(sum);
  }

  private long touch(long hash, int part) {
    long place = Remix.place(Remix.of(hash, salt, part), part, places);
    return words.getPlain(start + place * placeBytes);
  }

  private void keep(long sum) {
    if (sum == salt) {
      sink = sum;
    }
  }
}
