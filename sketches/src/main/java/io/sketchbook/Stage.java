package io.sketchbook;

import org.jspecify.annotations.Nullable;

/** A table of bits together with its rule for picking winners. */
record Stage(BitTable table, @Nullable Claims claims) {
  boolean add(long hash) {
    return claims == null ? table.add(hash) : claims.add(hash, table);
  }
}
