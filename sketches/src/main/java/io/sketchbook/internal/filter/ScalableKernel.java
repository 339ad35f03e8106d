package io.sketchbook.internal.filter;

import io.sketchbook.FilterLoad;
import io.sketchbook.Health;
import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.Descriptors;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Extents;
import io.sketchbook.internal.kernel.Host;
import java.io.UncheckedIOException;
import java.util.Optional;

/**
 * The kernel of a scalable Bloom filter. A key that no older stage holds goes to the newest.
 *
 * <p>Each stage has at most one winner for a key, and a win stands only if the stage is still the
 * newest afterwards: then whoever goes to a later stage will find the key in this one first. If the
 * filter has grown meanwhile, the winner must win again among the later stages.
 */
public final class ScalableKernel extends FilterKernel {
  private final Stages stages;
  private final Extents extents;

  public ScalableKernel(Host host, ScalableLayout layout) {
    super(host, layout);
    stages = new Stages(host.words, layout);
    extents = host.extents(stages);
  }

  @Override
  public boolean contains(long hash) {
    BloomTable[] all = stages.all();
    return anyContains(all, 0, all.length, hash);
  }

  @Override
  public void containsAll(Chunk chunk) {
    BloomTable[] all = stages.all();
    findIn(all, all.length, chunk);
  }

  @Override
  public boolean add(long hash) {
    boolean won = admits(hash) && winFrom(0, hash);
    if (won) {
      noteNewKeys(stages.newest(), 1, hash);
    }
    return won;
  }

  @Override
  void insertAll(Chunk chunk) {
    BloomTable[] all = stages.all();
    int newest = all.length - 1;
    if (newest == 0) {
      all[0].winAll(chunk);
    } else {
      findIn(all, newest, chunk);
      Chunk rest = chunk.select(false);
      all[newest].winAll(rest);
      chunk.setAll(false);
      chunk.adopt(rest);
    }
    if (hasGrownPast(newest)) {
      for (int i = 0; i < chunk.size; i++) {
        chunk.verdicts[i] = chunk.verdicts[i] && winAgain(newest, chunk.hashes[i]);
      }
    }
    noteNewKeys(stages.newest(), chunk.countTrue(), chunk.sumOfHashes());
  }

  @Override
  Table target() {
    return stages.newest();
  }

  @Override
  void makeRoom(int keys) {
    extents.grow(() -> planStage(keys));
  }

  /** The caller has verdicts to return, so a failure waits for the next new key, which retries. */
  @Override
  void onCrowded() {
    super.onCrowded();
    try {
      makeRoom(1);
    } catch (SketchFullException | UncheckedIOException expected) {
      // The filter stays crowded.
    }
  }

  @Override
  public long byteSize() {
    return extents.byteSize();
  }

  public int stageCount() {
    return stages.all().length;
  }

  @Override
  public FilterLoad load() {
    long keys = 0;
    double fpp = 0;
    double usedBytes = 0;
    long bytes = 0;
    long headroom = 0;
    for (BloomTable stage : stages.all()) {
      FilterLoad load = stage.gauge.load();
      // Keys that looked present in an older stage never reached this one.
      keys += Math.round(load.approximateCount() / Math.max(1 - fpp, 1 - terms.fpp()));
      fpp += (1 - fpp) * load.expectedFpp();
      usedBytes += load.fill() * stage.geometry.byteSize();
      bytes += stage.geometry.byteSize();
      headroom = load.headroom();
    }
    return new FilterLoad(keys, fpp, usedBytes / bytes, headroom);
  }

  @Override
  public Health health() {
    BloomTable[] all = stages.all();
    double keys = 0;
    double fpp = 0;
    long inNewest = 0;
    for (BloomTable stage : all) {
      inNewest = stage.gauge.sampledKeys();
      keys += (double) inNewest;
      fpp += (1 - fpp) * stage.gauge.fpp(inNewest);
    }
    Geometry newest = all[all.length - 1].geometry;
    double room =
        (double) Math.max(0, newest.keyLimit() - inNewest)
            + GrowthPlan.keysToCome((ScalableLayout) presentLayout(), all, byteSize());
    return new Health(keys / (keys + room), fpp, host.mayHaveLostAdds(), Optional.empty());
  }

  /**
   * Returns nothing if, by the time of our turn to grow, the newest stage has room for the keys.
   */
  private Optional<Descriptors.Described> planStage(int keys) {
    if (stages.newest().gauge.hasRoomFor(keys)) {
      return Optional.empty();
    }
    BloomTableLayout next =
        GrowthPlan.nextStage(
            (ScalableLayout) presentLayout(), stages.all(), byteSize(), keys, this);
    return Optional.of(next);
  }

  private boolean winFrom(int first, long hash) {
    BloomTable[] all = stages.all();
    int newest = all.length - 1;
    return !anyContains(all, first, newest, hash)
        && all[newest].win(hash)
        && (!hasGrownPast(newest) || winAgain(newest, hash));
  }

  private boolean winAgain(int wonIn, long hash) {
    return extents.catchUp() && winFrom(wonIn + 1, hash);
  }

  private boolean hasGrownPast(int stage) {
    return StateWord.growths(host.words.getVolatile(Header.STATE_OFFSET)) > stage;
  }

  /** Newer stages hold more keys, so they are asked first. */
  private static boolean anyContains(BloomTable[] all, int from, int to, long hash) {
    for (int i = to - 1; i >= from; i--) {
      if (all[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  private static void findIn(BloomTable[] all, int count, Chunk chunk) {
    all[count - 1].containsAll(chunk);
    for (int i = count - 2; i >= 0; i--) {
      all[i].orContainsAll(chunk);
    }
  }
}
