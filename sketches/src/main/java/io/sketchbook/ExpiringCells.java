package io.sketchbook;

import io.sketchbook.format.ExpiringLayout;
import io.sketchbook.format.Header;
import io.sketchbook.format.RotationWord;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/**
 * The cells of an {@link ExpiringBloomFilter}. Every add puts its key into the current generation,
 * and a query asks the live ones. Claims stand above them all, so a rotation makes no second
 * winner.
 */
final class ExpiringCells extends FilterCells {
  private final Generations generations;
  private final Claims claims;

  /** The keys as writers see them, who have just brought the ring up to their clock. */
  private final Claims.Keys liveKeys =
      new Claims.Keys() {
        @Override
        public boolean contains(long hash) {
          return containsIn(0, hash);
        }

        @Override
        public boolean add(long hash) {
          return generations.table(generations.word(), 0).add(hash);
        }
      };

  ExpiringCells(SketchFile file, ExpiringLayout layout, InstantSource clock) {
    super(file, new ExpiringBloomSpec(layout));
    generations = new Generations(file, layout, clock);
    claims = new Claims(file.words, ExpiringLayout.CLAIMS_OFFSET);
  }

  @Override
  boolean contains(long hash) {
    return containsIn(generations.now(), hash);
  }

  @Override
  void containsAll(Chunk chunk) {
    long now = generations.now();
    long word;
    do {
      word = generations.word();
      chunk.setAll(false);
      for (int age = 0; age < generations.live(word, now); age++) {
        chunk.orContainedIn(generations.table(word, age));
      }
    } while (!generations.isStill(word));
  }

  @Override
  boolean insert(long hash) {
    BitTable current = target();
    boolean won = claims.add(hash, liveKeys);
    if (won || current.add(hash)) {
      noteNewKeys(current, 1, hash);
    }
    return won;
  }

  @Override
  void insertAll(Chunk chunk) {
    long word = generations.advance();
    int live = generations.live(word, 0);
    BitTable current = generations.table(word, 0);
    current.fetchAll(chunk);
    for (int age = 1; age < live; age++) {
      generations.table(word, age).gather(chunk.lane(0), chunk.size);
    }
    int added = 0;
    for (int i = 0; i < chunk.size; i++) {
      boolean won = claimAt(chunk, i, word, live);
      added += won || current.addAt(chunk, i) ? 1 : 0;
      chunk.verdicts[i] = won;
    }
    noteNewKeys(current, added, chunk.sumOfHashes());
  }

  @Override
  BitTable target() {
    return generations.table(generations.advance(), 0);
  }

  @Override
  boolean needsRoom(long hash) {
    return !target().contains(hash);
  }

  /** Calls the spare dirty, since it may come into use before the image has read it. */
  @Override
  void describeImage(ByteBuffer header) {
    header.putLong(Header.ROTATION_OFFSET, RotationWord.withSpareDirty(generations.word(), true));
  }

  /** Else writers that raced for the first rotation would prolong a generation long expired. */
  @Override
  void restore() {
    generations.wipe();
  }

  @Override
  FilterLoad load() {
    long word = generations.word();
    long now = generations.now();
    LoadGauge current = generations.table(word, 0).gauge;
    long keyLimit = generations.table(word, 0).geometry.keyLimit();
    int live = generations.live(word, now);
    if (live == 0) {
      return new FilterLoad(0, 0, 0, keyLimit);
    }
    FilterLoad newest = current.load();
    double separateFpp = newest.expectedFpp();
    List<Table> older = new ArrayList<>();
    for (int age = 1; age < live; age++) {
      older.add(generations.table(word, age));
      separateFpp += (1 - separateFpp) * generations.table(word, age).gauge.load().expectedFpp();
    }
    // Generations that hold the same keys make the same errors, which the union counts once.
    FilterLoad union = current.load(older);
    return new FilterLoad(
        union.approximateCount(),
        Math.min(separateFpp, union.expectedFpp()),
        union.fill(),
        RotationWord.epoch(word) < now ? keyLimit : newest.headroom());
  }

  private boolean claimAt(Chunk chunk, int key, long word, int live) {
    long hash = chunk.hashes[key];
    long seen = claims.observe(hash);
    for (int age = 0; age < live; age++) {
      if (generations.table(word, age).containsAt(chunk, key)) {
        return false;
      }
    }
    if (!generations.isStill(word) || !claims.claim(hash, seen)) {
      return claims.add(hash, liveKeys);
    }
    generations.table(word, 0).setAt(chunk, key);
    claims.finish(hash, seen);
    return true;
  }

  private boolean containsIn(long epoch, long hash) {
    long word;
    do {
      word = generations.word();
      int live = generations.live(word, epoch);
      for (int age = 0; age < live; age++) {
        if (generations.table(word, age).contains(hash)) {
          return true;
        }
      }
    } while (!generations.isStill(word));
    return false;
  }
}
