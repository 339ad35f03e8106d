package io.sketchbook.bench.filter;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.datasketches.filters.bloomfilter.BloomFilter;
import org.apache.datasketches.filters.bloomfilter.BloomFilterBuilder;

/** DataSketches' {@code BloomFilter}: not thread-safe, in a mapped file. */
final class DataSketchesFilter extends Filter {
  private final Arena arena = Arena.ofShared();
  private final BloomFilter filter;

  DataSketchesFilter(Path directory, long capacity) throws IOException {
    Path file = directory.resolve("filter");
    boolean isNew = Files.notExists(file);
    long size = BloomFilterBuilder.getSerializedFilterSizeByAccuracy(capacity, FPP);
    try (FileChannel channel =
        FileChannel.open(isNew ? Files.createFile(file) : file, READ, WRITE)) {
      MemorySegment segment = channel.map(MapMode.READ_WRITE, 0, size, arena);
      filter =
          isNew
              ? BloomFilterBuilder.initializeByAccuracy(capacity, FPP, 1, segment)
              : BloomFilter.writableWrap(segment);
    }
  }

  /** Uses the call that does less: {@code queryAndUpdate} would also give a verdict. */
  @Override
  boolean add(long key) {
    filter.update(key);
    return true;
  }

  @Override
  boolean add(String key) {
    filter.update(key);
    return true;
  }

  @Override
  boolean contains(long key) {
    return filter.query(key);
  }

  @Override
  boolean contains(String key) {
    return filter.query(key);
  }

  @Override
  long bits() {
    return filter.getCapacity();
  }

  @Override
  public void close() {
    arena.close();
  }
}
