package io.sketchbook.internal.filter;

import io.sketchbook.FilterLoad;
import io.sketchbook.Health;
import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.RotationWord;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.clock.WallClock;
import io.sketchbook.internal.filter.Timekeeper.Reading;
import io.sketchbook.internal.kernel.Host;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The kernel of an expiring Bloom filter. Every add puts its key into the current generation, and a
 * query asks the live ones. Claims stand above them all, so a rotation makes no second winner.
 *
 * <p>A repeat is renewed even in a generation that is full, since nothing else keeps it for its
 * window. A generation that renewals took past the error allowed to the whole filter keeps new keys
 * out for as long as it lives, so the excess cannot grow from one generation to the next.
 */
public final class ExpiringKernel extends FilterKernel {
  private final Timekeeper time;
  private final Generations generations;
  private final Claims claims;

  /** The keys by which a table must pass its limit to use up the whole filter's error, or 0. */
  private volatile long tolerableExcess;

  private final LiveKeys liveKeys = new LiveKeys();
  private volatile @Nullable FetchedKeys fetchedKeys;

  public ExpiringKernel(Host host, ExpiringLayout layout, InstantSource clock) {
    super(host, layout);
    time = new Timekeeper(host, layout, WallClock.of(clock));
    generations = new Generations(host, layout, time);
    claims = new Claims(host.words, ExpiringLayout.CLAIMS_OFFSET);
  }

  public Instant spanStart() {
    return Instant.ofEpochMilli(time.read().start());
  }

  @Override
  public boolean contains(long hash) {
    return containsAsOf(time.read(), hash);
  }

  @Override
  public void containsAll(Chunk chunk) {
    Reading reading;
    do {
      reading = time.read();
      chunk.setAll(false);
      for (int age = 0; age < reading.live(); age++) {
        generations.table(reading, age).orContainsAll(chunk);
      }
    } while (!time.isStill(reading));
  }

  @Override
  public boolean add(long hash) {
    if (!admits(hash)) {
      return false;
    }
    BitTable current = target();
    boolean won = claims.add(liveKeys, hash, null, 0);
    if (won || current.add(hash)) {
      noteNewKeys(current, 1, hash);
    }
    return won;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A reading is made anew only when it changes.
  void insertAll(Chunk chunk) {
    Reading reading = generations.advance();
    BitTable current = generations.table(reading, 0);
    current.fetchAll(chunk);
    for (int age = 1; age < reading.live(); age++) {
      generations.table(reading, age).gather(chunk.lane(0), chunk.size);
    }
    FetchedKeys keys = fetchedKeys;
    if (keys == null || keys.reading != reading) {
      keys = new FetchedKeys(reading);
      fetchedKeys = keys;
    }
    int added = 0;
    for (int i = 0; i < chunk.size; i++) {
      boolean won = claims.add(keys, chunk.hashes[i], chunk, i);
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
    return Refusals.ofWindow(this, terms);
  }

  /**
   * Gives the image this process's reading of the word, which no later reader could make. Calls the
   * spare dirty, since it may come into use before the image has read it.
   */
  @Override
  public void describeImage(ByteBuffer header) {
    Reading reading = time.read();
    long span = Math.min(RotationWord.span(reading.local()), reading.span() + 1);
    long word = RotationWord.dated(reading.local(), span);
    header.putLong(Header.ROTATION_OFFSET, RotationWord.withSpareDirty(word, true));
  }

  /**
   * Wipes the spare, or writers that raced for the first rotation would prolong a generation that
   * has long expired.
   */
  @Override
  public void restore() {
    generations.wipe();
  }

  @Override
  public FilterLoad load() {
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

  @Override
  public Health health() {
    Reading reading = time.read();
    List<Table> live = new ArrayList<>();
    double fpp = 0;
    double fullness = 0;
    for (int age = 0; age < reading.live(); age++) {
      Table table = generations.table(reading, age);
      long keys = table.gauge.sampledKeys();
      fpp += (1 - fpp) * table.gauge.fpp(keys);
      fullness =
          age == 0 && !hasEnded(reading) ? (double) keys / table.geometry.keyLimit() : fullness;
      live.add(table);
    }
    if (!live.isEmpty()) {
      // Generations that hold the same keys make the same errors, which the union counts once.
      LoadGauge current = live.get(0).gauge;
      fpp = Math.min(fpp, current.fpp(current.sampledKeys(live.subList(1, live.size()))));
    }
    fullness = hasOverfullPast(reading) ? Math.max(1, fullness) : fullness;
    return new Health(fullness, fpp, host.mayHaveLostAdds(), Optional.of(time.asSeenIn(reading)));
  }

  /** Says whether the next add will begin a new generation. */
  private static boolean hasEnded(Reading reading) {
    return RotationWord.span(reading.local()) < reading.span();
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

  /** The keys as writers see them, who have just brought the ring up to their clock. */
  private class LiveKeys implements Claims.Keys {
    @Override
    public boolean contains(long hash) {
      return containsAsOf(time.recall(), hash);
    }

    @Override
    public boolean add(long hash) {
      return generations.table(generations.resume(), 0).add(hash);
    }
  }

  /**
   * The live keys for a batch, which stays with one reading for as long as that holds. All tables
   * have one shape and salt, so a chunk that one has fetched serves for all.
   */
  private final class FetchedKeys extends LiveKeys {
    final Reading reading;
    private final BitTable[] live;

    FetchedKeys(Reading reading) {
      this.reading = reading;
      live = new BitTable[reading.live()];
      Arrays.setAll(live, age -> generations.table(reading, age));
    }

    @Override
    public boolean containsAt(Chunk chunk, int key) {
      for (BitTable table : live) {
        if (table.containsAt(chunk, key)) {
          return true;
        }
      }
      return !time.isStill(reading) && contains(chunk.hashes[key]);
    }

    @Override
    public void setAt(Chunk chunk, int key) {
      if (time.isStill(reading)) {
        generations.table(reading, 0).setAt(chunk, key);
      } else {
        add(chunk.hashes[key]);
      }
    }
  }
}
