package io.sketchbook.internal.distinct;

import static io.sketchbook.format.internal.KeyedHyperLogLogLayout.MAX_GROUP_BYTES;
import static io.sketchbook.internal.distinct.GroupIndex.NONE;

import io.sketchbook.Health;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.KeyedHyperLogLogLayout;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.batch.KeptKeys;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import java.util.function.Function;

/**
 * The kernel of a keyed HyperLogLog: a {@link GroupIndex} leads to each group's {@link GroupCells},
 * and both lie in a {@link Heap}. Every read and write is checked against its extent, so a damaged
 * link can at worst lead outside that, which each call here turns into a format error.
 */
public final class KeyedKernel extends Kernel {
  public final int precision;
  private final Heap heap;
  private final GroupIndex index;
  private final GroupCells cells;
  private final PairChunks chunks;
  private final long keySalt;

  public KeyedKernel(Host host, KeyedHyperLogLogLayout layout) {
    super(host, layout);
    precision = layout.counter().precision();
    heap = new Heap(host, GroupIndex.ROOT_WORDS);
    index = new GroupIndex(heap, layout.seed());
    cells = new GroupCells(heap, precision);
    chunks = new PairChunks(index, cells);
    keySalt = Registers.saltFor(layout.seed());
  }

  /** Adds a key to a group, whose name is given as {@link GroupRecords} takes it. */
  public void add(long groupHash, Object name, long start, int length, long keyHash) {
    try {
      long record = index.findOrCreate(groupHash, name, start, length);
      cells.add(record, Registers.salted(keyHash, keySalt));
    } catch (IndexOutOfBoundsException e) {
      throw wildLink();
    }
  }

  /** Adds each key to the group at its index. */
  public int addAll(Batch groups, Batch keys) {
    KeptKeys.requireLength(
        groups.keptKeys().lengthBeyond(MAX_GROUP_BYTES, groups.size()), MAX_GROUP_BYTES);

    try {
      return groups.inChunks(KeyedKernel::addChunk, this, keys);
    } catch (IndexOutOfBoundsException e) {
      throw wildLink();
    }
  }

  /** Adds the keys of one group, if there is such a group, to a union. */
  public void read(byte[] name, int start, int length, GroupUnion union) {
    guarded(
        () -> {
          long hash = KeyHash.of(name, start, length);
          long record = index.find(hash, name, start, length, GroupIndex.NO_RECORD);
          if (record != NONE) {
            cells.read(record, union);
          }
        });
  }

  /**
   * Adds the keys of each group in a part to the union that a function gives for its name. It may
   * leave out groups whose estimate is below a floor.
   */
  public void read(GroupPart part, long floor, Function<byte[], GroupUnion> unions) {
    visit(
        part,
        new GroupWalk.Visitor() {
          @Override
          public boolean wants(long record) {
            return floor == 0 || cells.mayReach(record, floor);
          }

          @Override
          public void visit(byte[] name, long hash, long record) {
            cells.read(record, unions.apply(name));
          }
        });
  }

  @Override
  public Health health() {
    return DistinctUnion.health(precision, host.mayHaveLostAdds());
  }

  @Override
  public long byteSize() {
    return heap.byteSize();
  }

  @Override
  public void verify() {
    // After a power loss, stray hints and a stale cursor stay until a writer makes them void.
    boolean isWhole = !host.mayHaveLostAdds();
    long[] lastLink = {0};
    visit(
        GroupPart.ALL,
        (name, hash, record) -> {
          cells.read(record, new GroupUnion(precision));
          if (isWhole) {
            lastLink[0] = Math.max(lastLink[0], Math.max(record, cells.verifyHint(record)));
          }
        });
    if (heap.end() <= lastLink[0]) {
      throw host.damaged("its cursor lies before words that are in use");
    }
  }

  /**
   * A copy is read from its start to its end while writers go on, so it can have links to what was
   * allocated after its last cursor was read. All those adds came after the copy began.
   */
  @Override
  public void restore() {
    long end = heap.end();
    guarded(() -> GroupWalk.cutAt(end, index, (name, hash, record) -> cells.cutAt(end, record)));
    heap.clearFromEnd();
    verify();
  }

  @Override
  public void merge(Kernel source) {
    KeyedKernel other = (KeyedKernel) source;
    other.visit(
        GroupPart.ALL,
        (name, hash, theirs) -> {
          GroupUnion keys = GroupUnion.forMerge(precision);
          other.cells.read(theirs, keys);
          if (!keys.isEmpty()) {
            guarded(() -> merge(name, hash, keys));
          }
        });
  }

  private void merge(byte[] name, long hash, GroupUnion keys) {
    int tokenWords = GroupCells.recordWordsFor(name.length, keys);
    cells.merge(index.find(hash, name, 0, name.length, tokenWords), keys);
  }

  private int addChunk(Chunk chunk, Batch keys) {
    long[] keyHashes = chunk.estimates;
    for (int i = 0; i < chunk.size; i++) {
      keyHashes[i] = Registers.salted(keys.hash(chunk.start + i), keySalt);
    }
    long[] records = chunks.guessRecords(chunk);
    long[] heads = chunks.confirm(chunk, chunk.batch.keptKeys(), records);
    chunks.add(chunk, records, heads, keyHashes);
    return chunk.size;
  }

  private void visit(GroupPart part, GroupWalk.Visitor visitor) {
    guarded(() -> GroupWalk.visit(index, part, visitor));
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (IndexOutOfBoundsException e) {
      throw wildLink();
    }
  }

  private SketchFormatException wildLink() {
    return host.damaged("one of its links leads outside its extent");
  }
}
