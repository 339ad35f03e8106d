package io.sketchbook.fileformat;

import static io.sketchbook.fileformat.ReferenceReader.below;
import static io.sketchbook.fileformat.ReferenceReader.remix;
import static io.sketchbook.fileformat.ReferenceReader.xxh3;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Queries the chain of a fingerprint set by docs/format.md alone. */
record ReferenceSet(List<ReferenceReader> tables) {
  private static final long LOW_53 = (1L << 53) - 1;

  /** Reads a file at the top of a store, and its successors. */
  static ReferenceSet read(Path file) {
    List<ReferenceReader> tables = new ArrayList<>();
    try {
      for (Path path = file; ; ) {
        ReferenceReader table = new ReferenceReader(Files.readAllBytes(path));
        tables.add(table);
        if (table.word(192) == 0) {
          return new ReferenceSet(tables);
        }
        path = file.resolveSibling(".successors/%016x".formatted(table.word(192)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean holds(String key, Instant time) {
    long f = remix(xxh3(key), tables.get(0).salt(7, 0), 0) >>> 4;
    f |= (f & LOW_53) == 0 ? 1 : 0;
    boolean isLive = false;
    for (ReferenceReader table : tables) {
      OptionalLong stamp = stampIn(table, f);
      if (stamp.isPresent()) {
        long tick = table.parameter(7) + stamp.getAsLong() - 1;
        isLive = stamp.getAsLong() != 0 && tick >= oldestLiveTick(time);
      }
    }
    return isLive;
  }

  private static OptionalLong stampIn(ReferenceReader table, long f) {
    long home = below(f << 4, table.parameter(6));
    for (int i = 0; i < 512; i++) {
      long slot = table.word(4096 + 8 * ((home & -512) | ((home + i) & 511)));
      if (slot >>> 11 == (f & LOW_53)) {
        return OptionalLong.of(slot >>> 1 & 1023);
      } else if (slot >>> 11 == 0) {
        break;
      }
    }
    return OptionalLong.empty();
  }

  private long oldestLiveTick(Instant time) {
    ReferenceReader last = tables.get(tables.size() - 1);
    long timeToLive = last.parameter(3);
    if (timeToLive == 0) {
      return 0;
    }
    long t = Math.max(1, timeToLive / 80);
    long byClock = Math.floorDiv(time.toEpochMilli() - (last.word(256) - (1L << 53)), t);
    long now = Math.max(byClock, Math.max(last.word(272), last.parameter(7)));
    return now - (timeToLive + t - 1) / t - 1;
  }
}
