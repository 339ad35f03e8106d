package io.sketchbook.internal.filter;

import io.sketchbook.FilterLoad;
import io.sketchbook.Health;
import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.FilterLayout;
import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Limits;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.batch.Batch;
import io.sketchbook.internal.batch.Chunk;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.kernel.MembershipKernel;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What all Bloom filters share: working through a batch, and refusing keys when overfull.
 *
 * <p>Nothing counts the keys. A few hundred adds in a table's life measure its load from a sample
 * of its lines, and one that finds it at the limit raises {@code CROWDED}. The flag only tells
 * adders of new keys to measure first, so it does no harm when it is stale.
 */
public abstract class FilterKernel extends MembershipKernel {
  final FilterTerms terms;

  FilterKernel(Host host, FilterLayout layout) {
    super(host, layout);
    terms = layout.terms();
  }

  /** Returns the table that new keys go to. */
  abstract Table target();

  /** Inserts the keys in order, and gives each its verdict. */
  abstract void insertAll(Chunk chunk);

  public void containsAll(Chunk chunk) {
    target().containsAll(chunk);
  }

  @Override
  public FilterLoad load() {
    return target().gauge.load();
  }

  /** Each kind's {@code add} begins with this. It throws if the filter has no room for the key. */
  final boolean admits(long hash) {
    return !isCrowded() || contains(hash) || admit(1);
  }

  @Override
  public final int addAll(Batch batch, boolean[] results) {
    int size = batch.size();
    LoadGauge gauge = target().gauge;
    if ((isCrowded() || gauge.isSmallFor(size)) && !admit(batch)) {
      return 0;
    }
    // In a small table, writers that each took a whole chunk would overshoot its limit together.
    int step = (int) Math.min(Chunk.CAPACITY, gauge.keysPerMeasurement);
    return batch.inChunks(step, FilterKernel::insertChunk, this, results);
  }

  @Override
  public final int containsAll(Batch batch, boolean[] results) {
    return batch.inChunks(FilterKernel::queryChunk, this, results);
  }

  @Override
  public Health health() {
    Table table = target();
    long keys = table.gauge.sampledKeys();
    return new Health(
        (double) keys / table.geometry.keyLimit(),
        table.gauge.fpp(keys),
        host.mayHaveLostAdds(),
        Optional.empty());
  }

  /** Kinds call this after they put keys into a table, with the hash of one or the sum of many. */
  final void noteNewKeys(Table table, int count, long hashes) {
    if (table.gauge.isDue(count, hashes) && !hasRoom(table, 1)) {
      onCrowded();
    }
  }

  void onCrowded() {
    host.raise(StateWord.CROWDED);
  }

  /** Says whether adding this key would fill the target further. */
  boolean needsRoom(long hash) {
    return !contains(hash);
  }

  /** Throws unless the target, which lacks room for these keys, can be given it. */
  void makeRoom(int keys) {
    throw overfull();
  }

  @Override
  public final Consumer<Kernel> roomCheck() {
    Predicate<Table> room = target().gauge.roomForUnion();
    return source -> {
      if (!allowsOverfill() && !room.test(((FilterKernel) source).target())) {
        throw Refusals.ofMerge(source, this, terms);
      }
    };
  }

  /** Only filters of one table can be merged. */
  @Override
  public final void merge(Kernel source) {
    target().merge(((FilterKernel) source).target(), host.isPrivate());
  }

  /** Returns the refusal of new keys, with the remedies that this kind has. */
  SketchFullException overfull() {
    return Refusals.ofCapacity(this, terms);
  }

  /** Says whether the filter keeps its rate with this many more keys in the table. */
  boolean fits(Table table, int keys) {
    return table.gauge.hasRoomFor(keys);
  }

  /** Reads the word itself, since the adds that measure the load may not allocate. */
  private boolean allowsOverfill() {
    long word = host.words.getVolatile(Header.LIMITS_OFFSET);
    return word == 0 ? terms.allowsOverfill() : Limits.allowsOverfill(word);
  }

  private int insertChunk(Chunk chunk, boolean[] results) {
    insertAll(chunk);
    return chunk.report(results);
  }

  private int queryChunk(Chunk chunk, boolean[] results) {
    containsAll(chunk);
    return chunk.report(results);
  }

  private boolean hasRoom(Table table, int keys) {
    return allowsOverfill() || fits(table, keys);
  }

  /** A batch of repeats alone is always admitted. */
  private boolean admit(Batch batch) {
    if (!isCrowded() && hasRoom(target(), batch.size())) {
      return true;
    }
    batch.distinct.clear();
    boolean hasNewKey = false;
    for (int i = 0; i < batch.size(); i++) {
      if (needsRoom(batch.hash(i))) {
        batch.distinct.add(batch.hash(i));
        hasNewKey = hasNewKey || !contains(batch.hash(i));
      }
    }
    return !hasNewKey || admit(batch.distinct.size());
  }

  /** Returns false only if the host is no longer live, so that the caller will add elsewhere. */
  private boolean admit(int keys) {
    if (!hasRoom(target(), keys)) {
      if (!host.isLive()) {
        return false;
      }
      makeRoom(keys);
    }
    clearCrowded();
    return true;
  }
}
