package io.sketchbook.bench.filter;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fastfilter.bloom.BlockedBloom;
import org.fastfilter.utils.Hash;

/** FastFilter's {@code BlockedBloom}: not thread-safe, on the heap, and for longs only. */
final class FastFilter extends Filter {
  /** It is sized in whole bits a key, and these come nearest to 1%. */
  private static final int BITS_PER_KEY = 11;

  private final Path file;
  private final BlockedBloom filter;

  FastFilter(Path directory, long capacity) throws IOException {
    file = directory.resolve("filter");
    synchronized (FastFilter.class) {
      Hash.setSeed(1);
      // Its one factory takes the size from the keys: here, all the bits for one key.
      filter = BlockedBloom.construct(new long[1], Math.toIntExact(capacity * BITS_PER_KEY));
    }
    if (Files.exists(file)) {
      ByteBuffer.wrap(Files.readAllBytes(file)).asLongBuffer().get(words());
    }
  }

  @Override
  boolean add(long key) {
    filter.add(key);
    return true;
  }

  @Override
  boolean contains(long key) {
    return filter.mayContain(key);
  }

  @Override
  long bits() {
    return filter.getBitCount();
  }

  @Override
  void save() throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(words().length * Long.BYTES);
    bytes.asLongBuffer().put(words());
    Files.write(file, bytes.array());
  }

  /** By reflection, since it has no serial form. */
  private long[] words() {
    try {
      Field data = BlockedBloom.class.getDeclaredField("data");
      data.setAccessible(true);
      return (long[]) data.get(filter);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("BlockedBloom has changed", e);
    }
  }
}
