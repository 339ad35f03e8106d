package io.sketchbook.internal.distinct;

import static io.sketchbook.format.internal.Geometry.WORDS_PER_LINE;
import static io.sketchbook.format.internal.KeyedHyperLogLogLayout.ROOT_BITS;

import io.sketchbook.format.internal.Remix;
import io.sketchbook.offheap.Words;

/**
 * Leads from a group's name to its record: a trie on the name's hash, in which nothing ever moves.
 *
 * <p>A node is one cache line: a <em>fork</em> word, and 7 entries that fill in order. An entry is
 * the low 29 bits of a hash above a link to a record. A name takes the first empty entry on its
 * path, so racing creators meet at one CAS and a group has one record. A full node keeps its
 * entries and gets children. Its fork has their link, below a small Bloom filter of the entries,
 * which lets most names pass with one read.
 *
 * <p>Every word is written once. So a power loss can lose a link, but never one that was synced.
 * Busy groups tend to come first, and thus stay near the root and in the cache.
 */
final class GroupIndex {
  /** No record and no child lies at the first root node. */
  static final long NONE = 0;

  static final int NO_RECORD = -1;
  static final int ROOT_WORDS = WORDS_PER_LINE << ROOT_BITS;

  /** Each level takes a bit of the path, and the first two take 3 more between them. */
  static final int MAX_DEPTH = Long.SIZE - ROOT_BITS - 3;

  private static final long CHILDREN_MASK = (1L << Integer.SIZE) - 1;

  final Heap heap;
  private final long salt;

  GroupIndex(Heap heap, long seed) {
    this.heap = heap;
    salt = Remix.salt(seed, Remix.GROUPS, 0);
  }

  /** Returns the bits that choose a root, and then each child, from the highest down. */
  long pathOf(long hash) {
    return Remix.of(hash, salt, 0);
  }

  static long rootOf(long path) {
    return (path >>> -ROOT_BITS) * WORDS_PER_LINE;
  }

  /**
   * Returns the bits that choose among the children of a node: 8 for a root, then 4, and then 2.
   * Each level costs a cache miss, but children start out empty, which only a small level affords.
   */
  static int childBits(int depth) {
    return Math.max(1, 3 - depth);
  }

  /** Returns how many bits of a path lead to a node. */
  static int bitsAbove(int depth) {
    return ROOT_BITS + Math.min(3 * depth, depth + 3);
  }

  static long childrenOf(long fork) {
    return (fork & CHILDREN_MASK) * WORDS_PER_LINE;
  }

  static long childOf(long fork, long path, int depth) {
    long choice = path << bitsAbove(depth) >>> -childBits(depth);
    return childrenOf(fork) + choice * WORDS_PER_LINE;
  }

  static long recordOf(long entry) {
    return entry & Heap.LINK_MASK;
  }

  static boolean isFor(long entry, long hash) {
    return (entry ^ hash << Heap.LINK_BITS) >>> Heap.LINK_BITS == 0;
  }

  /** Says whether a node's fork shows that none of its entries is for this hash. */
  private static boolean passes(long fork, long hash) {
    return fork != 0 && (~fork & filterBits(hash)) != 0;
  }

  long findOrCreate(long hash, Object name, long start, int length) {
    return find(hash, name, start, length, GroupRecords.USUAL_TOKEN_WORDS);
  }

  /**
   * Returns the record of a name.
   *
   * @param tokenWords the room for tokens in a record that this call creates, or {@link #NO_RECORD}
   *     to return {@link #NONE} instead
   */
  long find(long hash, Object name, long start, int length, int tokenWords) {
    long path = pathOf(hash);
    long node = rootOf(path);
    long created = NONE;
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
      Words words = heap.wordsOf(node);
      long offset = Heap.offsetOf(node);
      long fork = words.getPlain(offset);
      for (int i = passes(fork, hash) ? WORDS_PER_LINE : 1; i < WORDS_PER_LINE; i++) {
        long entry = words.getPlain(offset + (long) i * Long.BYTES);
        if (entry == 0) {
          if (tokenWords == NO_RECORD) {
            return NONE;
          } else if (created == NONE) {
            created = GroupRecords.create(heap, name, start, length, tokenWords);
          }
          entry = claim(node + i, hash << Heap.LINK_BITS | created);
        }
        if (isFor(entry, hash)
            && (recordOf(entry) == created
                || GroupRecords.hasName(heap, recordOf(entry), name, start, length))) {
          return recordOf(entry);
        }
      }
      if (fork == 0 && tokenWords == NO_RECORD) {
        return NONE;
      }
      fork = fork != 0 ? fork : split(node, depth);
      heap.requireAfter(node, childrenOf(fork));
      node = childOf(fork, path, depth);
    }
    throw heap.damaged("its index is deeper than any can be");
  }

  /** Returns the first record in a node that may be that of a hash, or {@link #NONE}. */
  long candidateIn(long node, long hash) {
    Words words = heap.wordsOf(node);
    long offset = Heap.offsetOf(node);
    long record = NONE;
    for (int i = WORDS_PER_LINE - 1; i > 0; i--) {
      long entry = words.getPlain(offset + (long) i * Long.BYTES);
      long otherBits = (entry ^ hash << Heap.LINK_BITS) >>> Heap.LINK_BITS;
      record ^= (record ^ recordOf(entry)) & ((otherBits - 1) >> 63); // With ?: it would branch.
    }
    return record;
  }

  /** Gives a full node its children, and returns its fork. */
  private long split(long node, int depth) {
    if (depth == MAX_DEPTH - 1) {
      throw heap.full("has hundreds of groups whose names were made to have one hash");
    }
    long fork = heap.allocate(WORDS_PER_LINE << childBits(depth), WORDS_PER_LINE) / WORDS_PER_LINE;
    for (int i = 1; i < WORDS_PER_LINE; i++) {
      fork |= filterBits(heap.getVolatile(node + i) >>> Heap.LINK_BITS);
    }
    return claim(node, fork);
  }

  /** Writes an empty word, and returns what this call or a rival has put there. */
  private long claim(long link, long value) {
    return heap.compareAndSet(link, 0, value) ? value : heap.getVolatile(link);
  }

  private static long filterBits(long hash) {
    return (1L << (hash | Integer.SIZE)) | (1L << (hash >>> 5 | Integer.SIZE));
  }
}
