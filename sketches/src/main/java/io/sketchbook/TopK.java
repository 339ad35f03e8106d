package io.sketchbook;

import io.sketchbook.internal.frequency.Leaders;
import io.sketchbook.internal.frequency.Ranking;
import io.sketchbook.internal.frequency.TopKKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds the most frequent keys, and estimates the count of any key. Get one from {@link
 * SketchStore#topK}. A key longer than {@link TopKSpec#maxKeyLength} is refused with an {@link
 * IllegalArgumentException}, and not counted.
 */
public final class TopK extends FrequencySketch {
  TopK(Handle handle) {
    super(handle);
  }

  /**
   * Finds the most frequent keys of several sketches together, and changes none. A key that is
   * frequent in none of them may be missed, whatever its sum.
   *
   * @param sketches the sketches, which may differ in every parameter
   * @return at most as many keys as the smallest k, the highest count first. Each count is the sum
   *     of the key's estimates
   * @throws NoSuchSketchException if one of the sketches was deleted
   */
  public static List<Entry> topOf(Collection<TopK> sketches) {
    return Ranking.top(
        sketches.stream().<Ranking.Source>map(sketch -> sketch::visit).toList(), Entry::new);
  }

  @Override
  public TopKSpec spec() {
    return (TopKSpec) read(Kinds::specOf);
  }

  /**
   * {@return at most k of the most frequent keys, the highest count first} Keys with equal counts
   * are in the order of their bytes.
   */
  public List<Entry> top() {
    return read(
        kernel ->
            Ranking.top(List.of(visitor -> visitor.accept(ownKind(kernel).leaders)), Entry::new));
  }

  /**
   * Adds the counts and the frequent keys of another sketch to this one, so merging twice counts
   * twice.
   *
   * @param other a sketch of any store, which is not changed
   * @throws IllegalArgumentException if their specs differ, or they are the same sketch
   * @throws NoSuchSketchException if either sketch was deleted
   * @throws UnsupportedOperationException if this sketch's store is read-only
   */
  public void merge(TopK other) {
    mergeFrom(other);
  }

  @Override
  TopKKernel ownKind(Kernel kernel) {
    return (TopKKernel) kernel;
  }

  private void visit(Consumer<Leaders> visitor) {
    read(
        kernel -> {
          visitor.accept(ownKind(kernel).leaders);
          return kernel;
        });
  }

  /** A frequent key and its estimated count, which is never too low. */
  public static final class Entry extends KeyCount {
    Entry(byte[] key, long count) {
      super(key, count);
    }
  }
}
