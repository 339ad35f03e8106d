package io.sketchbook.internal.distinct;

import static io.sketchbook.internal.distinct.GroupIndex.NONE;

import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.batch.KeptKeys;

/**
 * Adds a chunk of pairs. One add follows up to a dozen links, each of which can miss the cache.
 * Here all adds take each step together, so that their misses overlap, and they part by the form of
 * their group only at the end, so that few branches depend on it.
 */
final class PairChunks {
  private final Heap heap;
  private final GroupIndex index;
  private final GroupCells cells;

  PairChunks(GroupIndex index, GroupCells cells) {
    this.index = index;
    this.cells = cells;
    heap = index.heap;
  }

  /** Returns, for each group in the chunk, a record that is probably its own, or none. */
  long[] guessRecords(Chunk groups) {
    Chunk.Lane lane = groups.lane(0);
    for (int i = 0; i < groups.size; i++) {
      lane.second[i] = index.pathOf(groups.hashes[i]);
      lane.first[i] = GroupIndex.rootOf(lane.second[i]);
      lane.firstMask[i] = i;
    }
    int looking = groups.size;
    for (int depth = 0; looking > 0 && depth < GroupIndex.MAX_DEPTH; depth++) {
      heap.getAll(lane.first, looking, lane.firstSeen);
      looking = descend(groups.hashes, lane, looking, depth);
    }
    return lane.secondMask;
  }

  /** Makes each guess right, if need be by creating the group, and returns the records' heads. */
  long[] confirm(Chunk groups, KeptKeys names, long[] records) {
    long[] heads = groups.lane(0).second;
    heap.getAll(records, groups.size, heads);
    byte[] bytes = names.bytes();
    for (int i = 0; i < groups.size; i++) {
      int start = names.start(groups.start + i);
      int length = names.length(groups.start + i);
      if (records[i] == NONE || !GroupRecords.hasName(heap, records[i], bytes, start, length)) {
        records[i] = index.findOrCreate(groups.hashes[i], bytes, start, length);
        heads[i] = heap.get(records[i]);
      }
    }
    return heads;
  }

  /** Adds each salted hash to the group of the record at its index. */
  void add(Chunk groups, long[] records, long[] heads, long[] hashes) {
    Chunk.Lane lane = groups.lane(0);
    int size = groups.size;
    long[] blocks = newestBlocks(heads, size, lane);
    // Those that have registers go to the front, and the others to the back.
    int[] order = groups.origins;
    int large = 0;
    for (int i = 0; i < size; i++) {
      int isLarge = Blocks.registersBit(blocks[i]);
      order[large] = i;
      order[size - 1 - (i - large)] = i;
      large += isLarge;
    }
    for (int i = 0; i < large; i++) {
      lane.first[i] = cells.registerOf(blocks[order[i]], hashes[order[i]]);
    }
    for (int i = large; i < size; i++) {
      lane.first[i] = GroupCells.homeIn(blocks[order[i]], hashes[order[i]]);
    }
    heap.getAll(lane.first, size, lane.firstSeen);
    for (int i = 0; i < size; i++) {
      cells.add(records[order[i]], blocks[order[i]], hashes[order[i]]);
    }
  }

  private long[] newestBlocks(long[] heads, int size, Chunk.Lane lane) {
    long[] blocks = lane.firstMask;
    for (int i = 0; i < size; i++) {
      blocks[i] = GroupRecords.firstBlock(heads[i]);
      lane.first[i] = GroupCells.hintOf(blocks[i]);
    }
    heap.getAll(lane.first, size, lane.firstSeen);
    int powerLosses = heap.powerLosses();
    for (int i = 0; i < size; i++) {
      blocks[i] = GroupCells.newestBlock(blocks[i], lane.firstSeen[i], powerLosses);
    }
    return blocks;
  }

  /** Takes one step for the groups that are still looking, and returns how many go on. */
  private int descend(long[] hashes, Chunk.Lane lane, int looking, int depth) {
    long[] nodes = lane.first;
    long[] members = lane.firstMask;
    int left = 0;
    for (int i = 0; i < looking; i++) {
      int member = (int) members[i];
      long fork = lane.firstSeen[i];
      long record = index.candidateIn(nodes[i], hashes[member]);
      lane.secondMask[member] = record;
      nodes[left] = GroupIndex.childOf(fork, lane.second[member], depth);
      members[left] = member;
      left += (int) (((record - 1) & -GroupIndex.childrenOf(fork)) >>> 63);
    }
    return left;
  }
}
