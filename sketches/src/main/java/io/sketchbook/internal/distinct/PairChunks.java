package io.sketchbook.internal.distinct;

import static io.sketchbook.internal.distinct.GroupIndex.NONE;

import io.sketchbook.internal.batch.Chunk;

/**
 * Fetches into the cache what a chunk of adds will need. One add follows up to a dozen links, each
 * of which can miss. Here all adds take each step together, so that their misses overlap. What is
 * read is only a guess, which the add itself checks.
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
  long[] findRecords(Chunk groups) {
    Chunk.Lane lane = groups.lane(0);
    for (int i = 0; i < groups.size; i++) {
      lane.second[i] = index.pathOf(groups.hashes[i]);
      lane.first[i] = GroupIndex.rootOf(lane.second[i]);
      lane.firstMask[i] = i;
    }
    int looking = groups.size;
    for (int depth = 0; looking > 0 && depth < GroupIndex.MAX_DEPTH; depth++) {
      readAll(lane.first, looking, lane.firstSeen);
      looking = descend(groups.hashes, lane, looking, depth);
    }
    return lane.secondMask;
  }

  /** Reads each record, the hint of its newest block, and the place of its key in that. */
  void fetchCells(Chunk groups, long[] records, long[] keyHashes) {
    int size = groups.size;
    long[] links = groups.lane(0).first;
    long[] blocks = groups.lane(0).second;
    long[] seen = groups.lane(0).firstSeen;
    readAll(records, size, seen);
    for (int i = 0; i < size; i++) {
      blocks[i] = records[i] == NONE ? Blocks.NONE : GroupRecords.firstBlock(seen[i]);
      links[i] = Math.max(0, Blocks.linkOf(blocks[i]) - 1);
    }
    readAll(links, size, seen);
    for (int i = 0; i < size; i++) {
      links[i] = cells.homeIn(cells.newestBlock(blocks[i]), keyHashes[i]);
    }
    readAll(links, size, seen);
  }

  /** Takes one step for the groups that are still looking, and returns how many go on. */
  private int descend(long[] hashes, Chunk.Lane lane, int looking, int depth) {
    long[] nodes = lane.first;
    long[] members = lane.firstMask;
    int left = 0;
    for (int i = 0; i < looking; i++) {
      int member = (int) members[i];
      long fork = lane.firstSeen[i];
      long hash = hashes[member];
      long record = GroupIndex.passes(fork, hash) ? NONE : index.candidateIn(nodes[i], hash);
      lane.secondMask[member] = record;
      if (record == NONE && fork != 0) {
        nodes[left] = index.childOf(nodes[i], fork, lane.second[member], depth);
        members[left++] = member;
      }
    }
    return left;
  }

  private void readAll(long[] links, int count, long[] seen) {
    for (int i = 0; i < count; i++) {
      seen[i] = heap.get(links[i]);
    }
  }
}
