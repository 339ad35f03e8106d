package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.offheap.Words;
import org.jspecify.annotations.Nullable;

/** A table of bits, with the claims by which it picks winners if it is too small to do without. */
final class BloomTable extends BitTable {
  private final @Nullable Claims claims;

  /** Places a table at an offset in the words. Each index in a filter gives another salt. */
  BloomTable(Words words, long start, BloomTableLayout layout, long seed, int index) {
    super(
        words,
        start + layout.claimsBytes(),
        layout.geometry(),
        Remix.salt(seed, Remix.FILTER_LINES, index));
    claims = layout.hasClaims() ? new Claims(words, start) : null;
  }

  /** Adds a key, and says whether this caller won it. */
  boolean win(long hash) {
    prefetch(hash);
    return claims == null ? add(hash, 0) : claims.add(this, hash, null, 0);
  }

  /** Adds the keys in order, and gives each its verdict. */
  void winAll(Chunk chunk) {
    fetchAll(chunk);
    if (claims == null) {
      addAll(chunk);
      return;
    }
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = claims.add(this, chunk.hashes[i], chunk, i);
    }
  }
}
