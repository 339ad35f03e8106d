package io.sketchbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.internal.frequency.Candidates;
import io.sketchbook.internal.frequency.Ranking;
import io.sketchbook.internal.frequency.TopKKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most frequent keys, and estimates the count of any. A key longer than {@link
 * TopKSpec#maxKeyLength} is refused with an {@link IllegalArgumentException}, and not counted.
 */
public final class TopK extends FrequencySketch {
  TopK(Handle handle) {
    super(handle);
  }

  /** Returns the top keys of several sketches together, changing none. The least k applies. */
  public static List<Entry> topOf(Collection<TopK> sketches) {
    return Ranking.top(
        sketches.stream().<Ranking.Source>map(sketch -> sketch::visit).toList(), Entry::new);
  }

  @Override
  public TopKSpec spec() {
    return (TopKSpec) read(Kinds::specOf);
  }

  /** Returns at most k keys, the largest count first, and among equal counts in byte order. */
  public List<Entry> top() {
    return read(
        kernel ->
            Ranking.top(
                List.of(visitor -> visitor.accept(ownKind(kernel).candidates)), Entry::new));
  }

  /**
   * Adds the counts and candidates of another sketch to these, so merging twice counts twice.
   *
   * @throws IllegalArgumentException if their specs differ
   */
  public void merge(TopK other) {
    mergeFrom(other);
  }

  @Override
  TopKKernel ownKind(Kernel kernel) {
    return (TopKKernel) kernel;
  }

  private void visit(Consumer<Candidates> visitor) {
    read(
        kernel -> {
          visitor.accept(ownKind(kernel).candidates);
          return kernel;
        });
  }

  /** A frequent key and its count. */
  public static final class Entry {
    private final byte[] key;
    private final long count;

    Entry(byte[] key, long count) {
      this.key = key;
      this.count = count;
    }

    /** Returns a copy of the key's bytes. */
    public byte[] key() {
      return key.clone();
    }

    /** Returns the key decoded as UTF-8. */
    public String text() {
      return new String(key, UTF_8);
    }

    /** Returns the estimate, which is never below the true count. */
    public long count() {
      return count;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Entry entry && count == entry.count && Arrays.equals(key, entry.key);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(key) + Long.hashCode(count);
    }

    @Override
    public String toString() {
      return text() + "=" + count;
    }
  }
}
