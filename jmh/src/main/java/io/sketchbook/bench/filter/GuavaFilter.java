package io.sketchbook.bench.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Guava's {@code BloomFilter}: thread-safe, on the heap. */
final class GuavaFilter extends Filter {
  /** What Guava's long, string and array funnels do, in one, since an image holds several forms. */
  private static final Funnel<Object> FUNNEL =
      (key, sink) -> {
        if (key instanceof Long number) {
          sink.putLong(number);
        } else if (key instanceof String text) {
          sink.putString(text, UTF_8);
        } else if (key instanceof byte[] bytes) {
          sink.putBytes(bytes);
        }
      };

  private final Path file;
  private final BloomFilter<Object> filter;

  GuavaFilter(Path directory, long capacity, double fpp) throws IOException {
    file = directory.resolve("filter");
    filter =
        Files.exists(file)
            ? BloomFilter.readFrom(new ByteArrayInputStream(Files.readAllBytes(file)), FUNNEL)
            : BloomFilter.create(FUNNEL, capacity, fpp);
  }

  @Override
  boolean add(long key) {
    return filter.put(key);
  }

  @Override
  boolean add(String key) {
    return filter.put(key);
  }

  @Override
  boolean contains(long key) {
    return filter.mightContain(key);
  }

  @Override
  boolean contains(String key) {
    return filter.mightContain(key);
  }

  @Override
  boolean add(byte[] key) {
    return filter.put(key);
  }

  @Override
  boolean contains(byte[] key) {
    return filter.mightContain(key);
  }

  @Override
  long bits() {
    return filter.serializedSize() * Byte.SIZE;
  }

  @Override
  void save() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    filter.writeTo(bytes);
    Files.write(file, bytes.toByteArray());
  }
}
