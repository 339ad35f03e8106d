package io.sketchbook;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.format.internal.StateWord;
import java.io.UncheckedIOException;

/**
 * The cells of a {@link ScalableBloomFilter}. A key that no older stage holds goes to the newest.
 *
 * <p>Each stage has at most one winner for a key, and a win stands only if the stage is still the
 * newest afterwards: then whoever goes to a later stage will find the key in this one first. If the
 * filter has grown meanwhile, the winner must win again among the later stages.
 */
final class ScalableCells extends FilterCells {
  private final Stages stages;

  ScalableCells(SketchFile file, ScalableLayout layout) {
    super(file, new ScalableBloomSpec(layout));
    stages = new Stages(file, layout);
    stages.catchUp();
    file.onGrowth(stages::catchUp);
  }

  @Override
  boolean contains(long hash) {
    Stage[] all = stages.mapped();
    return anyContains(all, 0, all.length, hash);
  }

  @Override
  void containsAll(Chunk chunk) {
    Stage[] all = stages.mapped();
    findIn(all, all.length, chunk);
  }

  @Override
  boolean insert(long hash) {
    boolean won = winFrom(0, hash);
    if (won) {
      noteNewKeys(stages.newest(), 1, hash);
    }
    return won;
  }

  @Override
  void insertAll(Chunk chunk) {
    Stage[] all = stages.mapped();
    int newest = all.length - 1;
    if (newest == 0) {
      all[0].addAll(chunk);
    } else {
      findIn(all, newest, chunk);
      Chunk rest = chunk.select(false);
      all[newest].addAll(rest);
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
    stages.growFor(keys);
  }

  /** The caller has verdicts to return, so a failure waits for the next new key, which retries. */
  @Override
  void onCrowded() {
    super.onCrowded();
    try {
      stages.growFor(1);
    } catch (SketchFullException | UncheckedIOException expected) {
      // The filter stays crowded.
    }
  }

  @Override
  long byteSize() {
    return stages.byteSize();
  }

  int stageCount() {
    return stages.mapped().length;
  }

  @Override
  FilterLoad load() {
    long keys = 0;
    double fpp = 0;
    double usedBytes = 0;
    long bytes = 0;
    long headroom = 0;
    for (Stage stage : stages.mapped()) {
      FilterLoad load = stage.table().gauge.load();
      // Keys that looked present in an older stage never reached this one.
      keys += Math.round(load.approximateCount() / Math.max(1 - fpp, 1 - terms.fpp()));
      fpp += (1 - fpp) * load.expectedFpp();
      usedBytes += load.fill() * stage.table().geometry.byteSize();
      bytes += stage.table().geometry.byteSize();
      headroom = load.headroom();
    }
    return new FilterLoad(keys, fpp, usedBytes / bytes, headroom);
  }

  private boolean winFrom(int first, long hash) {
    Stage[] all = stages.mapped();
    int newest = all.length - 1;
    return !anyContains(all, first, newest, hash)
        && all[newest].add(hash)
        && (!hasGrownPast(newest) || winAgain(newest, hash));
  }

  private boolean winAgain(int wonIn, long hash) {
    return stages.catchUp() && winFrom(wonIn + 1, hash);
  }

  private boolean hasGrownPast(int stage) {
    return StateWord.growths(file.words.getVolatile(Header.STATE_OFFSET)) > stage;
  }

  /** Newer stages hold more keys, so they are asked first. */
  private static boolean anyContains(Stage[] all, int from, int to, long hash) {
    for (int i = to - 1; i >= from; i--) {
      if (all[i].table().contains(hash)) {
        return true;
      }
    }
    return false;
  }

  private static void findIn(Stage[] all, int count, Chunk chunk) {
    all[count - 1].table().containsAll(chunk);
    for (int i = count - 2; i >= 0; i--) {
      chunk.orContainedIn(all[i].table());
    }
  }
}
