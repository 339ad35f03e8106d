package io.sketchbook;

import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.StateWord;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * What all filters share: working through a batch, and refusing keys when overfull.
 *
 * <p>Nothing counts the keys. A few hundred adds in a table's life measure its load from a sample
 * of its lines, and one that finds it at the limit raises {@code CROWDED}. The flag only tells
 * adders of new keys to measure first, so it does no harm when it is stale.
 */
abstract class FilterCells extends SetCells {
  final FilterTerms terms;

  FilterCells(SketchFile file, FilterSpec<?> spec) {
    super(file, spec);
    terms = spec.layout().terms();
  }

  abstract boolean contains(long hash);

  /** Returns the table that new keys go to. */
  abstract Table target();

  abstract boolean insert(long hash);

  /** Inserts the keys in order, and gives each its verdict. */
  abstract void insertAll(Chunk chunk);

  void containsAll(Chunk chunk) {
    target().containsAll(chunk);
  }

  FilterLoad load() {
    return target().gauge.load();
  }

  @Override
  final boolean add(long hash) {
    return (!isCrowded() || contains(hash) || admit(1)) && insert(hash);
  }

  @Override
  final int addAll(KeyBatch batch, boolean[] results) {
    int size = batch.size();
    LoadGauge gauge = target().gauge;
    if ((isCrowded() || gauge.isSmallFor(size)) && !admit(batch)) {
      return 0;
    }
    // In a small table, writers that each took a whole chunk would overshoot its limit together.
    int step = (int) Math.min(Chunk.CAPACITY, gauge.keysPerMeasurement);
    int fresh = 0;
    for (int from = 0; from < size; from += step) {
      Chunk chunk = batch.chunk(from, step);
      insertAll(chunk);
      fresh += chunk.report(results, from);
    }
    return fresh;
  }

  final int containsAll(KeyBatch batch, boolean[] results) {
    int found = 0;
    for (int from = 0; from < batch.size(); from += Chunk.CAPACITY) {
      Chunk chunk = batch.chunk(from);
      containsAll(chunk);
      found += chunk.report(results, from);
    }
    return found;
  }

  /** Kinds call this after they put keys into a table, with the hash of one or the sum of many. */
  final void noteNewKeys(Table table, int count, long hashes) {
    if (table.gauge.isDue(count, hashes) && !hasRoom(table, 1)) {
      onCrowded();
    }
  }

  void onCrowded() {
    file.raise(StateWord.CROWDED);
  }

  /** Says whether adding this key would fill the target further. */
  boolean needsRoom(long hash) {
    return !contains(hash);
  }

  /** Throws unless the target, which lacks room for these keys, can be given it. */
  void makeRoom(int keys) {
    throw overfull();
  }

  /** Plans the merge of a filter of one table, of the same shape, whose keys fit beside ours. */
  final Runnable planTableMerge(Cells source) {
    Mergeability check = Mergeability.require(this, source, "capacity", "fpp");
    Table ours = target();
    Table theirs = ((FilterCells) source).target();
    check.same("shape", ours.geometry, theirs.geometry);
    requireRoom(ours.gauge.roomForUnion(), source);
    return () -> ours.merge(theirs, file.isDraft());
  }

  @Override
  final Consumer<Cells> checkOfSources() {
    if (!spec.isMergeable()) {
      return super.checkOfSources();
    }
    Predicate<Table> room = target().gauge.roomForUnion();
    return super.checkOfSources().andThen(source -> requireRoom(room, source));
  }

  private void requireRoom(Predicate<Table> room, Cells source) {
    if (!terms.allowsOverfill() && !room.test(((FilterCells) source).target())) {
      throw SketchFullException.ofMerge(source.file, file, terms);
    }
  }

  /** Returns the refusal of new keys, with the remedies that this kind has. */
  SketchFullException overfull() {
    return SketchFullException.ofCapacity(file, terms);
  }

  /** Says whether the filter keeps its rate with this many more keys in the table. */
  boolean fits(Table table, int keys) {
    return table.gauge.hasRoomFor(keys);
  }

  final boolean isCrowded() {
    return StateWord.has(file.knownState(), StateWord.CROWDED);
  }

  private boolean hasRoom(Table table, int keys) {
    return terms.allowsOverfill() || fits(table, keys);
  }

  /** A batch of repeats alone is always admitted. */
  private boolean admit(KeyBatch batch) {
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

  /** Returns false only for a file that the handle is about to leave, where it will add again. */
  private boolean admit(int keys) {
    if (!hasRoom(target(), keys)) {
      if (!file.isInStore()) {
        return false;
      }
      makeRoom(keys);
    }
    if (isCrowded()) {
      file.updateState(state -> StateWord.without(state, StateWord.CROWDED));
    }
    return true;
  }
}
