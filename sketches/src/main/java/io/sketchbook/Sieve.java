package io.sketchbook;

import java.util.Arrays;

/**
 * The keys of one chunk that no table has been found to hold so far. A filter of several tables
 * passes a chunk through them in turn, so each table is asked only about what is left.
 */
final class Sieve {
  final long[] hashes = new long[KeyBatch.CHUNK];
  final int[] indexes = new int[KeyBatch.CHUNK];
  final boolean[] verdicts = new boolean[KeyBatch.CHUNK];
  int size;

  private final int[] candidates;

  Sieve(int[] candidates) {
    this.candidates = candidates;
  }

  void fill(long[] batch, int from, int to) {
    size = to - from;
    for (int i = 0; i < size; i++) {
      hashes[i] = batch[from + i];
      indexes[i] = from + i;
    }
  }

  void dropPresent(Table table) {
    table.containsAll(hashes, 0, size, verdicts, candidates);
    int kept = 0;
    for (int i = 0; i < size; i++) {
      hashes[kept] = hashes[i];
      indexes[kept] = indexes[i];
      kept += verdicts[i] ? 0 : 1;
    }
    size = kept;
  }

  /** Sets the results in the chunk's range to whether each key was dropped. */
  void reportPresent(int from, int to, boolean[] results) {
    Arrays.fill(results, from, to, true);
    for (int i = 0; i < size; i++) {
      results[indexes[i]] = false;
    }
  }
}
