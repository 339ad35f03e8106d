package io.sketchbook.bench.filter;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.util.sketch.BloomFilter;

/** Spark's {@code BloomFilter}: not thread-safe, on the heap. */
final class SparkFilter extends Filter {
  private final Path file;
  private final BloomFilter filter;

  SparkFilter(Path directory, long capacity) throws IOException {
    file = directory.resolve("filter");
    filter =
        Files.exists(file)
            ? BloomFilter.readFrom(Files.readAllBytes(file))
            : BloomFilter.create(capacity, FPP);
  }

  @Override
  boolean add(long key) {
    return filter.putLong(key);
  }

  @Override
  boolean add(String key) {
    return filter.putString(key);
  }

  @Override
  boolean contains(long key) {
    return filter.mightContainLong(key);
  }

  @Override
  boolean contains(String key) {
    return filter.mightContainString(key);
  }

  @Override
  long bits() {
    return filter.bitSize();
  }

  @Override
  void save() throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
      filter.writeTo(out);
    }
  }
}
