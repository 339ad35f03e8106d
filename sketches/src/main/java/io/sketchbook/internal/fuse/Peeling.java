package io.sketchbook.internal.fuse;

import static io.sketchbook.format.internal.FuseLayout.MAX_SEGMENT_BITS;

import io.sketchbook.format.internal.FuseLayout;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Builds a {@link FuseTable}. A cell that only one key has can be set last, to whatever that key
 * needs. So that key is peeled off, which may leave others alone in a cell, until none is left.
 * Then the cells are set in the opposite order. If some keys cannot be peeled, it starts over with
 * another salt.
 *
 * <p>Every step depends only on sums over the keys, so their order changes no byte. It is fastest
 * if they come roughly in the order of their places.
 */
public final class Peeling {
  /**
   * Peeling starts from this many cells at a time, so that its steps do not wait for each other.
   */
  private static final int SCAN_CELLS = 1024;

  private static final int ASSIGNED_AT_ONCE = 256;
  private static final int ATTEMPTS_PER_SIZE = 16;

  private final FuseTable table;

  // For each cell, the XOR of the places of its keys, and their number.
  private final long[] placeSums;
  private final byte[] tallies;

  /** The cells that were peeled, and behind them those that have one key and wait for it. */
  private final int[] order;

  private int waitingEnd;

  private Peeling(FuseTable table) {
    this.table = table;
    placeSums = new long[table.layout.cells()];
    tallies = new byte[placeSums.length];
    order = new int[placeSums.length + 1];
  }

  /** Returns the bytes of a filter for blocks of distinct hashes, of keys in the given forms. */
  public static ByteBuffer build(List<long[]> hashes, int cellBits, int keyForms) {
    int keys = hashes.stream().mapToInt(block -> block.length).sum();
    for (int attempt = 0; ; attempt++) {
      FuseLayout layout = plan(keys, cellBits, attempt);
      ByteBuffer bytes = layout.allocate();
      if (new Peeling(new FuseTable(layout, bytes)).fill(hashes)) {
        return FuseLayout.seal(bytes, keyForms);
      }
    }
  }

  /**
   * Sizes a table by the paper's formulas, but doubles the segments' length later. With the paper's
   * 2.25, some sizes get so few segments that the middle ones are too full to peel. For weak
   * hashes, which may fail under every salt, the table grows by a little after every so many
   * attempts.
   */
  static FuseLayout plan(int keys, int cellBits, int attempt) {
    double log = StrictMath.log(Math.max(2, keys));
    int segmentBits = Math.min(MAX_SEGMENT_BITS, (int) (log / StrictMath.log(3.33) + 1.8));
    double cellsPerKey = Math.max(1.125, 0.875 + 0.25 * StrictMath.log(1e6) / log);
    double cells = keys * cellsPerKey * (1 + 0.02 * Math.floorDiv(attempt, ATTEMPTS_PER_SIZE));
    int segments = Math.max(1, (int) Math.ceil(cells / (1 << segmentBits)) - 2);
    return new FuseLayout(cellBits, segmentBits, segments, keys, attempt);
  }

  private boolean fill(List<long[]> hashes) {
    int keys = table.layout.keys();
    if (!hashes.stream().allMatch(this::tally) || peel() < keys) {
      return false;
    }
    long[] places = new long[Math.min(keys, ASSIGNED_AT_ONCE)];
    for (int end = keys; end > 0; end -= places.length) {
      assign(Math.max(0, end - places.length), end, places);
    }
    return true;
  }

  /**
   * Sets some peeled cells, last first. Their places are read apart, so that the misses overlap.
   */
  private void assign(int from, int to, long[] places) {
    for (int i = from; i < to; i++) {
      places[i - from] = placeSums[order[i]];
    }
    for (int i = to - 1; i >= from; i--) {
      table.assign(places[i - from], order[i]);
    }
  }

  /** Says false if a cell has more keys than its tally can count. */
  private boolean tally(long[] hashes) {
    int carries = 0;
    for (long hash : hashes) {
      long place = table.placeOf(hash);
      long picks = FuseTable.picksOf(place);
      int first = table.firstCell(place);
      carries |= enter(first, place);
      carries |= enter(table.secondCell(first, picks), place);
      carries |= enter(table.thirdCell(first, picks), place);
    }
    return carries >>> Byte.SIZE == 0;
  }

  private int enter(int cell, long place) {
    int tally = (tallies[cell] & 0xFF) + 1;
    placeSums[cell] ^= place;
    tallies[cell] = (byte) tally;
    return tally;
  }

  /** Returns how many keys were peeled. It follows up each at once, which stays in the cache. */
  private int peel() {
    int peeled = 0;
    for (int start = 0; start < tallies.length; start += SCAN_CELLS) {
      waitingEnd = peeled;
      for (int cell = start; cell < Math.min(tallies.length, start + SCAN_CELLS); cell++) {
        enqueueIfAlone(cell);
      }
      for (int next = peeled; next < waitingEnd; next++) {
        int cell = order[next];
        if (tallies[cell] == 1) {
          order[peeled++] = cell;
          remove(cell);
        }
      }
    }
    return peeled;
  }

  /** Takes the one key of a cell out of all three. That cell goes on holding the key's place. */
  private void remove(int alone) {
    long place = placeSums[alone];
    long picks = FuseTable.picksOf(place);
    int first = table.firstCell(place);
    leave(first, place);
    leave(table.secondCell(first, picks), place);
    leave(table.thirdCell(first, picks), place);
    placeSums[alone] = place;
  }

  private void leave(int cell, long place) {
    placeSums[cell] ^= place;
    tallies[cell]--;
    enqueueIfAlone(cell);
  }

  private void enqueueIfAlone(int cell) {
    order[waitingEnd] = cell;
    waitingEnd += (((tallies[cell] & 0xFF) ^ 1) - 1) >>> 31; // With == the JIT would branch.
  }
}
