package io.sketchbook;

import io.sketchbook.Timekeeper.Reading;
import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.RotationWord;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/**
 * The cells of an {@link ExpiringBloomFilter}. Every add puts its key into the current generation,
 * and a query asks the live ones. Claims stand above them all, so a rotation makes no second
 * winner.
 *
 * <p>A repeat is renewed even in a generation that is full, since nothing else keeps it for its
 * window. A generation that renewals took past the error allowed to the whole filter keeps new keys
 * out for as long as it lives, so the excess cannot grow from one generation to the next.
 */
final class ExpiringCells extends FilterCells {
  private final Timekeeper time;
  private final Generations generations;
  private final Claims claims;

  /** The keys by which a table must pass its limit to use up the whole filter's error, or 0. */
  private volatile long tolerableExcess;

  /** The keys as writers see them, who have just brought the ring up to their clock. */
  private final Claims.Keys liveKeys =
      new Claims.Keys() {
        @Override
        public boolean contains(long hash) {
          return containsAsOf(time.recall(), hash);
        }

        @Override
        public boolean add(long hash) {
          return generations.table(generations.resume(), 0).add(hash);
        }
      };

  ExpiringCells(SketchFile file, ExpiringLayout layout, InstantSource clock) {
    super(file, new ExpiringBloomSpec(layout));
    time = new Timekeeper(file, layout, WallClock.of(clock));
    generations = new Generations(file, layout, time);
    claims = new Claims(file.words, ExpiringLayout.CLAIMS_OFFSET);
  }

  Instant spanStart() {
    return Instant.ofEpochMilli(time.read().start());
  }

  @Override
  boolean contains(long hash) {
    return containsAsOf(time.read(), hash);
  }

  @Override
  void containsAll(Chunk chunk) {
    Reading reading;
    do {
      reading = time.read();
      chunk.setAll(false);
      for (int age = 0; age < reading.live(); age++) {
        chunk.orContainedIn(generations.table(reading, age));
      }
    } while (!time.isStill(reading));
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
    Reading reading = generations.advance();
    BitTable current = generations.table(reading, 0);
    current.fetchAll(chunk);
    for (int age = 1; age < reading.live(); age++) {
      generations.table(reading, age).gather(chunk.lane(0), chunk.size);
    }
    int added = 0;
    for (int i = 0; i < chunk.size; i++) {
      boolean won = claimAt(chunk, i, reading);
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

  /** Earlier generations grow no more, so they matter only while the filter is still crowded. */
  @Override
  boolean fits(Table table, int keys) {
    return super.fits(table, keys) && !(isCrowded() && hasOverfullPast(time.recall()));
  }

  @Override
  SketchFullException overfull() {
    return SketchFullException.ofWindow(file, terms);
  }

  /**
   * Gives the image this process's reading of the word, which no later reader could make. Calls the
   * spare dirty, since it may come into use before the image has read it.
   */
  @Override
  void describeImage(ByteBuffer header) {
    Reading reading = time.read();
    long epoch = Math.min(RotationWord.epoch(reading.local()), reading.epoch() + 1);
    long word = RotationWord.dated(reading.local(), epoch);
    header.putLong(Header.ROTATION_OFFSET, RotationWord.withSpareDirty(word, true));
  }

  /** Else writers that raced for the first rotation would prolong a generation long expired. */
  @Override
  void restore() {
    generations.wipe();
  }

  @Override
  FilterLoad load() {
    Reading reading = time.read();
    LoadGauge current = generations.table(reading, 0).gauge;
    long keyLimit = generations.table(reading, 0).geometry.keyLimit();
    if (reading.live() == 0) {
      return new FilterLoad(0, 0, 0, keyLimit);
    }
    FilterLoad newest = current.load();
    double separateFpp = newest.expectedFpp();
    List<Table> older = new ArrayList<>();
    for (int age = 1; age < reading.live(); age++) {
      Table table = generations.table(reading, age);
      older.add(table);
      separateFpp += (1 - separateFpp) * table.gauge.load().expectedFpp();
    }
    // Generations that hold the same keys make the same errors, which the union counts once.
    FilterLoad union = current.load(older);
    return new FilterLoad(
        union.approximateCount(),
        Math.min(separateFpp, union.expectedFpp()),
        union.fill(),
        hasOverfullPast(reading) ? 0 : hasEnded(reading) ? keyLimit : newest.headroom());
  }

  /** Says whether the next add will begin a new generation. */
  private static boolean hasEnded(Reading reading) {
    return RotationWord.epoch(reading.local()) < reading.epoch();
  }

  private boolean hasOverfullPast(Reading reading) {
    for (int age = hasEnded(reading) ? 0 : 1; age < reading.live(); age++) {
      Table table = generations.table(reading, age);
      if (!table.gauge.hasRoomFor(-tolerableExcess(table.geometry))) {
        return true;
      }
    }
    return false;
  }

  private long tolerableExcess(Geometry geometry) {
    if (tolerableExcess == 0) {
      Geometry alone = FilterMath.BITS.limitedAt(geometry, FilterMath.overfullFpp(terms.fpp()));
      tolerableExcess = Math.max(1, alone.keyLimit() - geometry.keyLimit());
    }
    return tolerableExcess;
  }

  private boolean claimAt(Chunk chunk, int key, Reading reading) {
    long hash = chunk.hashes[key];
    long seen = claims.observe(hash);
    for (int age = 0; age < reading.live(); age++) {
      if (generations.table(reading, age).containsAt(chunk, key)) {
        return false;
      }
    }
    if (!time.isStill(reading) || !claims.claim(hash, seen)) {
      return claims.add(hash, liveKeys);
    }
    generations.table(reading, 0).setAt(chunk, key);
    claims.finish(hash, seen);
    return true;
  }

  private boolean containsAsOf(Reading first, long hash) {
    for (Reading reading = first; ; reading = time.recall()) {
      for (int age = 0; age < reading.live(); age++) {
        if (generations.table(reading, age).contains(hash)) {
          return true;
        }
      }
      if (time.isStill(reading)) {
        return false;
      }
    }
  }
}
