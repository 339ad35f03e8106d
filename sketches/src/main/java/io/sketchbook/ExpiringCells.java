package io.sketchbook;

import io.sketchbook.format.ExpiringLayout;
import io.sketchbook.format.RotationWord;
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
          return containsAt(0, hash);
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
    return containsAt(generations.now(), hash);
  }

  @Override
  void containsAll(KeyBatch batch, int from, int to, boolean[] results) {
    long now = generations.now();
    long word;
    do {
      word = generations.word();
      Sieve sieve = batch.sieve(from, to);
      for (int age = 0; age < generations.live(word, now); age++) {
        sieve.dropPresent(generations.table(word, age));
      }
      sieve.reportPresent(from, to, results);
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
  int insertAll(KeyBatch batch, int from, int to, boolean[] results) {
    long[] hashes = batch.hashes;
    long word = generations.advance();
    BitTable current = generations.table(word, 0);
    current.prefetcher.allParts(hashes, from, to);
    for (int age = 1; age < generations.live(word, 0); age++) {
      generations.table(word, age).prefetcher.firstPart(hashes, from, to);
    }
    int fresh = 0;
    int renewed = 0;
    for (int i = from; i < to; i++) {
      results[i] = claims.add(hashes[i], liveKeys);
      if (results[i]) {
        fresh++;
      } else if (current.add(hashes[i])) {
        renewed++;
      }
    }
    noteNewKeys(current, fresh + renewed, batch.sumOfHashes(from, to));
    return fresh;
  }

  @Override
  BitTable target() {
    return generations.table(generations.advance(), 0);
  }

  @Override
  boolean needsRoom(long hash) {
    return !target().contains(hash);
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

  private boolean containsAt(long epoch, long hash) {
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
