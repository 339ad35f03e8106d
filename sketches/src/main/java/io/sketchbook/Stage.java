package io.sketchbook;

import io.sketchbook.format.Remix;
import io.sketchbook.format.StageLayout;
import io.sketchbook.offheap.Words;
import org.jspecify.annotations.Nullable;

/** A table of bits together with its rule for picking winners. */
record Stage(BitTable table, @Nullable Claims claims) {
  /** Places the stage with this index in its filter at an offset in the words. */
  static Stage at(Words words, long start, StageLayout layout, long seed, int index) {
    long salt = Remix.salt(seed, Remix.FILTER_LINES, index);
    return new Stage(
        new BitTable(words, start + layout.claimsBytes(), layout.geometry(), salt),
        layout.hasClaims() ? new Claims(words, start) : null);
  }

  boolean add(long hash) {
    table.prefetcher.allParts(hash);
    return addPrefetched(hash);
  }

  /** Adds a range of keys, and returns how many of them this caller won. */
  int addAll(long[] hashes, int from, int to, boolean[] won) {
    table.prefetcher.allParts(hashes, from, to);
    int count = 0;
    for (int i = from; i < to; i++) {
      boolean winner = addPrefetched(hashes[i]);
      won[i] = winner;
      count += winner ? 1 : 0;
    }
    return count;
  }

  private boolean addPrefetched(long hash) {
    return claims == null ? table.add(hash) : claims.add(hash, table);
  }
}
