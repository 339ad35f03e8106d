package io.sketchbook.bench.immutable;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import io.sketchbook.ImmutableFilter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.fastfilter.xor.Xor8;

/**
 * Filters at 1%, each from its keys to its bytes and back. Only the peers know the keys' number.
 */
public enum Contender {
  IMMUTABLE("Sketchbook immutable") {
    @Override
    @SuppressWarnings("ByteBufferBackingArray") // A builder returns a whole array.
    byte[] build(long[] keys) {
      ImmutableFilter.Builder builder = ImmutableFilter.builder(FPP);
      for (long key : keys) {
        builder.add(key);
      }
      return builder.build().array();
    }

    @Override
    Lookup read(byte[] bytes, boolean batched) {
      return Lookup.of(ImmutableFilter.wrap(ByteBuffer.wrap(bytes)), batched);
    }
  },
  GUAVA("Guava") {
    @Override
    byte[] build(long[] keys) throws IOException {
      BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), keys.length, FPP);
      for (long key : keys) {
        filter.put(key);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      filter.writeTo(bytes);
      return bytes.toByteArray();
    }

    @Override
    Lookup read(byte[] bytes, boolean batched) throws IOException {
      BloomFilter<Long> filter =
          BloomFilter.readFrom(new ByteArrayInputStream(bytes), Funnels.longFunnel());
      return Lookup.each(filter::mightContain);
    }
  },
  /** Rounds its size up to a power of two. */
  PARQUET("Parquet") {
    @Override
    byte[] build(long[] keys) throws IOException {
      int size = BlockSplitBloomFilter.optimalNumOfBits(keys.length, FPP) / Byte.SIZE;
      BlockSplitBloomFilter filter = new BlockSplitBloomFilter(size);
      for (long key : keys) {
        filter.insertHash(filter.hash(key));
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      filter.writeTo(bytes);
      return bytes.toByteArray();
    }

    @Override
    Lookup read(byte[] bytes, boolean batched) {
      BlockSplitBloomFilter filter = new BlockSplitBloomFilter(bytes);
      return Lookup.each(key -> filter.findHash(filter.hash(key)));
    }
  },
  /** Has one rate, 0.39%, and takes only distinct longs. */
  XOR8("FastFilter Xor8") {
    @Override
    byte[] build(long[] keys) {
      return Xor8.construct(keys).getData();
    }

    @Override
    Lookup read(byte[] bytes, boolean batched) {
      return Lookup.each(new Xor8(new ByteArrayInputStream(bytes))::mayContain);
    }
  };

  static final double FPP = 0.01;

  final String title;

  Contender(String title) {
    this.title = title;
  }

  abstract byte[] build(long[] keys) throws IOException;

  /** Reads a filter onto the heap. Peers have no batches. */
  abstract Lookup read(byte[] bytes, boolean batched) throws IOException;
}
