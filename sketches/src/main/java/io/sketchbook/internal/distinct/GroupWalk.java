package io.sketchbook.internal.distinct;

import static io.sketchbook.format.internal.Geometry.LINE_BYTES;
import static io.sketchbook.format.internal.Geometry.WORDS_PER_LINE;
import static io.sketchbook.format.internal.KeyedHyperLogLogLayout.ROOT_BITS;

import io.sketchbook.format.KeyHash;

/**
 * One pass over a part of a {@link GroupIndex}, while writers go on. It meets each group once, and
 * misses none that was there when it began.
 */
final class GroupWalk {
  interface Visitor {
    void visit(byte[] name, long hash, long record);

    /** Says false to pass over a group before its name is read. */
    default boolean wants(long record) {
      return true;
    }
  }

  private static final long UNCUT = Long.MAX_VALUE;

  private final GroupIndex index;
  private final Heap heap;
  private final GroupPart part;
  private final long end;
  private final Visitor visitor;
  private final long[] links = new long[WORDS_PER_LINE];
  private final long[] heads = new long[WORDS_PER_LINE];
  private long nodes;

  private GroupWalk(GroupIndex index, GroupPart part, long end, Visitor visitor) {
    this.index = index;
    this.part = part;
    this.end = end;
    this.visitor = visitor;
    heap = index.heap;
  }

  static void visit(GroupIndex index, GroupPart part, Visitor visitor) {
    new GroupWalk(index, part, UNCUT, visitor).visitRoots();
  }

  /** In a copy that nobody else can see, cuts all links from one on, and visits what is left. */
  static void cutAt(long end, GroupIndex index, Visitor visitor) {
    new GroupWalk(index, GroupPart.ALL, end, visitor).visitRoots();
  }

  private void visitRoots() {
    long last = GroupIndex.rootOf(part.lastPath());
    for (long root = GroupIndex.rootOf(part.firstPath()); root <= last; root += WORDS_PER_LINE) {
      visitNode(root, (root / WORDS_PER_LINE) << -ROOT_BITS, 0);
    }
  }

  /** Takes the least path that leads through the node. */
  private void visitNode(long node, long path, int depth) {
    if (depth == GroupIndex.MAX_DEPTH || ++nodes > heap.byteSize() / LINE_BYTES) {
      throw heap.damaged("its index is not a tree");
    }
    int bits = GroupIndex.bitsAbove(depth);
    long fork = heap.getVolatile(node);
    fetchGroupsOf(node);
    for (int i = 1; i < WORDS_PER_LINE; i++) {
      long entry = heap.get(node + i);
      if (GroupIndex.recordOf(entry) >= end || (entry == 0 && end != UNCUT)) {
        cutFrom(node, i);
        return;
      } else if (entry != 0 && visitor.wants(GroupIndex.recordOf(entry))) {
        visitEntry(entry, path, bits);
      }
    }
    if (GroupIndex.childrenOf(fork) >= end) {
      heap.set(node, 0);
    } else if (fork != 0) {
      int childBits = GroupIndex.childBits(depth);
      for (long choice = 0; choice < 1 << childBits; choice++) {
        long childPath = path | choice << -(bits + childBits);
        if (part.overlaps(childPath, bits + childBits)) {
          long child = heap.requireAfter(node, GroupIndex.childOf(fork, childPath, depth));
          visitNode(child, childPath, depth + 1);
        }
      }
    }
  }

  /** Reads the records of a node, and then their first blocks, so that the cache misses overlap. */
  private void fetchGroupsOf(long node) {
    for (int i = 1; i < WORDS_PER_LINE; i++) {
      links[i] = unlessCut(GroupIndex.recordOf(heap.get(node + i)));
    }
    heap.getAll(links, WORDS_PER_LINE, heads);
    for (int i = 1; i < WORDS_PER_LINE; i++) {
      long first = Blocks.linkOf(GroupRecords.firstBlock(heads[i]));
      links[i] = links[i] == GroupIndex.NONE ? GroupIndex.NONE : unlessCut(first);
    }
    heap.getAll(links, WORDS_PER_LINE, heads);
  }

  private long unlessCut(long link) {
    return link < end ? link : GroupIndex.NONE;
  }

  /** Passes over a record that a power loss, or a snapshot, caught before it was written. */
  private void visitEntry(long entry, long nodePath, int bits) {
    long record = GroupIndex.recordOf(entry);
    byte[] name = GroupRecords.name(heap, record);
    long hash = KeyHash.of(name);
    long path = index.pathOf(hash);
    if (heap.get(record) != 0
        && GroupIndex.isFor(entry, hash)
        && (path ^ nodePath) >>> -bits == 0) {
      if (part.overlaps(path, Long.SIZE)) {
        visitor.visit(name, hash, record);
      }
    } else if (!GroupRecords.mayBeUnwritten(heap, record)) {
      throw heap.damaged("the name of one of its groups does not match its index");
    }
  }

  /** All that follows a late or empty entry in its node, or lies below it, came later still. */
  private void cutFrom(long node, int entry) {
    heap.set(node, 0);
    for (int i = entry; i < WORDS_PER_LINE; i++) {
      heap.set(node + i, 0);
    }
  }
}
