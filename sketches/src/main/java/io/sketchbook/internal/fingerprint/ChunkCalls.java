package io.sketchbook.internal.fingerprint;

import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.fingerprint.TableChain.Change;
import io.sketchbook.offheap.Words;

/**
 * Queries and updates a chunk of keys. While the chain is one table, the usual outcomes are read
 * off what {@link SlotTable#findAll} found. All else goes through the {@link TableChain}, from the
 * cache.
 */
final class ChunkCalls {
  private final TableChain chain;
  private final long salt;

  ChunkCalls(TableChain chain, long salt) {
    this.chain = chain;
    this.salt = salt;
  }

  /** Gives each key its verdict. */
  void query(Chunk chunk, long now) {
    SlotTable table = chain.first();
    long[] fingerprints = fetch(chunk, table);
    long[] seen = chunk.lane(0).firstSeen;
    if (table.hasSuccessor()) {
      for (int i = 0; i < chunk.size; i++) {
        chunk.verdicts[i] = chain.isLive(chain.tickOf(table, fingerprints[i]), now);
      }
      return;
    }
    long liveStamp = table.stampOf(chain.oldestLiveTick(now));
    for (int i = 0; i < chunk.size; i++) {
      chunk.verdicts[i] = SlotTable.holdsSince(seen[i], fingerprints[i], liveStamp) != 0;
    }
  }

  /**
   * Changes the keys that the batch has yet to do, reports their verdicts, and counts them done.
   */
  void update(Chunk chunk, boolean[] results, Change change, long now) {
    SlotTable table = chain.first();
    long[] fingerprints = fetch(chunk, table);
    long[] offsets = chunk.lane(0).first;
    long[] seen = chunk.lane(0).firstSeen;
    Words words = table.words;
    Batch batch = chunk.batch;
    boolean isPlain =
        change != Change.REMOVE
            && !table.hasSuccessor()
            && now >= table.firstTick
            && table.canHold(now);
    long stamped = SlotTable.slotOf(0, now, table.firstTick);
    long settledStamp = table.stampOf(change == Change.ADD ? chain.oldestLiveTick(now) : now);
    int start = chunk.start;
    int i = Math.max(0, batch.done - start);
    try {
      for (int size = chunk.size; i < size; i++) {
        long fingerprint = fingerprints[i];
        if (isPlain
            && seen[i] == 0
            && words.compareAndSet(offsets[i], 0, SlotTable.withKey(stamped, fingerprint))) {
          results[start + i] = true;
        } else {
          results[start + i] =
              !(isPlain && SlotTable.holdsSince(seen[i], fingerprint, settledStamp) != 0)
                  && chain.update(fingerprint, change, now, now);
        }
      }
    } finally {
      batch.done = start + i;
    }
  }

  /**
   * Finds each key in this table and touches its home in the later ones. Returns the fingerprints.
   */
  private long[] fetch(Chunk chunk, SlotTable first) {
    Chunk.Lane lane = chunk.lane(0);
    long[] fingerprints = lane.second;
    int size = chunk.size;
    for (int i = 0; i < size; i++) {
      fingerprints[i] = SlotTable.fingerprint(chunk.hashes[i], salt);
    }
    first.findAll(fingerprints, size, lane);
    for (SlotTable table = first.next; table != null; table = table.next) {
      for (int i = 0; i < size; i++) {
        lane.secondMask[i] = table.words.getPlain(table.home(fingerprints[i]));
      }
    }
    return fingerprints;
  }
}
