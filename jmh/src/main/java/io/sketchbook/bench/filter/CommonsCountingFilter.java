package io.sketchbook.bench.filter;

import io.sketchbook.format.KeyHash;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.collections4.bloomfilter.ArrayCountingBloomFilter;
import org.apache.commons.collections4.bloomfilter.CellExtractor;
import org.apache.commons.collections4.bloomfilter.EnhancedDoubleHasher;
import org.apache.commons.collections4.bloomfilter.Hasher;
import org.apache.commons.collections4.bloomfilter.IndexExtractor;
import org.apache.commons.collections4.bloomfilter.Shape;

/** Commons Collections' {@code ArrayCountingBloomFilter}: not thread-safe, on the heap. */
final class CommonsCountingFilter extends Filter {
  private final Path file;
  private final ArrayCountingBloomFilter filter;

  CommonsCountingFilter(Path directory, long capacity) throws IOException {
    file = directory.resolve("filter");
    filter = new ArrayCountingBloomFilter(Shape.fromNP(Math.toIntExact(capacity), FPP));
    if (Files.exists(file)) {
      filter.add(cells(Files.readAllBytes(file)));
    }
  }

  /**
   * Passes the cells, since {@code merge(hasher)} takes time in proportion to the filter's size.
   */
  @Override
  boolean add(long key) {
    IndexExtractor indices = hasher(key).indices(filter.getShape());
    return filter.add(cells -> indices.processIndices(index -> cells.test(index, 1)));
  }

  @Override
  boolean contains(long key) {
    return filter.contains(hasher(key));
  }

  @Override
  long bits() {
    return (long) filter.getShape().getNumberOfBits() * Integer.SIZE;
  }

  /** It has no serial form. A byte holds any count that distinct keys come to. */
  @Override
  void save() throws IOException {
    byte[] counts = new byte[filter.getShape().getNumberOfBits()];
    filter.processCells(
        (index, count) -> {
          counts[index] = (byte) count;
          return true;
        });
    Files.write(file, counts);
  }

  /** It leaves hashing to its user, and gets Sketchbook's: one hash, not a slower 128-bit one. */
  private static Hasher hasher(long key) {
    long hash = KeyHash.of(key);
    return new EnhancedDoubleHasher(hash, Long.rotateLeft(hash, 32));
  }

  private static CellExtractor cells(byte[] counts) {
    return consumer -> {
      for (int index = 0; index < counts.length; index++) {
        if (counts[index] != 0 && !consumer.test(index, counts[index])) {
          return false;
        }
      }
      return true;
    };
  }
}
