package io.sketchbook;

import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.offheap.Words;
import org.jspecify.annotations.Nullable;

/** A table of bits together with its rule for picking winners. */
record Stage(BitTable table, @Nullable Claims claims) {
  /** Places the stage with this index in its filter at an offset in the words. */
  static Stage at(Words words, long start, BloomTableLayout layout, long seed, int index) {
    long salt = Remix.salt(seed, Remix.FILTER_LINES, index);
    return new Stage(
        new BitTable(words, start + layout.claimsBytes(), layout.geometry(), salt),
        layout.hasClaims() ? new Claims(words, start) : null);
  }

  boolean add(long hash) {
    table.prefetch(hash);
    return claims == null ? table.add(hash) : claims.add(hash, table);
  }

  /** Adds the keys in order, and gives each its verdict. */
  void addAll(Chunk chunk) {
    table.fetchAll(chunk);
    if (claims == null) {
      table.addAll(chunk);
      return;
    }
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = claimAt(claims, chunk, i);
    }
  }

  private boolean claimAt(Claims claims, Chunk chunk, int key) {
    long hash = chunk.hashes[key];
    long seen = claims.observe(hash);
    if (table.containsAt(chunk, key)) {
      return false;
    }
    if (!claims.claim(hash, seen)) {
      return claims.add(hash, table);
    }
    table.setAt(chunk, key);
    claims.finish(hash, seen);
    return true;
  }
}
