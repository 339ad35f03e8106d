package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;
import org.jspecify.annotations.Nullable;

/** A table of bits, and the claims by which it picks winners if it is too small to do without. */
record BloomTable(BitTable bits, @Nullable Claims claims) {
  /** Places a table at an offset in the words. Each index in a filter gives another salt. */
  static BloomTable at(Words words, long start, BloomTableLayout layout, long seed, int index) {
    long salt = Remix.salt(seed, Remix.FILTER_LINES, index);
    return new BloomTable(
        new BitTable(words, start + layout.claimsBytes(), layout.geometry(), salt),
        layout.hasClaims() ? new Claims(words, start) : null);
  }

  boolean add(long hash) {
    bits.prefetch(hash);
    return claims == null ? bits.add(hash, 0) : claims.add(bits, hash, null, 0);
  }

  /** Adds the keys in order, and gives each its verdict. */
  void addAll(Chunk chunk) {
    bits.fetchAll(chunk);
    if (claims == null) {
      bits.addAll(chunk);
      return;
    }
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = claims.add(bits, chunk.hashes[i], chunk, i);
    }
  }
}
