package io.sketchbook.bench.filter;

import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Keys;
import io.sketchbook.format.KeyHash;
import java.io.IOException;

/**
 * A contender's filter, opened from a directory or else new. A benchmark's JVM loads one subclass,
 * so the JIT inlines these calls. The methods on arrays return how many calls said true.
 */
abstract class Filter implements AutoCloseable {
  static final double FPP = 0.01;

  /** The length of the arrays that are passed at a time. */
  static final int BLOCK = Block.KEYS;

  abstract boolean add(long key);

  abstract boolean contains(long key);

  abstract long bits();

  /** Has a filter that forgets take the next keys as added this many windows ago. */
  void backdate(double windows) {}

  /** Writes to the directory what lives on the heap. */
  void save() throws IOException {}

  @Override
  public void close() {}

  /** Peers that take no strings keep this default. */
  boolean add(String key) {
    return add(KeyHash.of(key));
  }

  boolean contains(String key) {
    return contains(KeyHash.of(key));
  }

  boolean add(byte[] key) {
    return add(KeyHash.of(key));
  }

  boolean contains(byte[] key) {
    return contains(KeyHash.of(key));
  }

  /** Peers keep this default, and get only the forms that it knows. */
  int add(Block keys, boolean batched) {
    return switch (keys.form) {
      case LONG -> batched ? addBatches(keys.numbers) : addEach(keys.numbers);
      case STRING -> addEach(keys.texts);
      default -> addEach(keys.arrays);
    };
  }

  int contains(Block keys, boolean batched) {
    return switch (keys.form) {
      case LONG -> batched ? containsBatches(keys.numbers) : containsEach(keys.numbers);
      case STRING -> containsEach(keys.texts);
      default -> containsEach(keys.arrays);
    };
  }

  /** Peers that have no batches keep this default. */
  int addBatches(long[] keys) {
    return addEach(keys);
  }

  int containsBatches(long[] keys) {
    return containsEach(keys);
  }

  final int addEach(long[] keys) {
    int count = 0;
    for (long key : keys) {
      count += add(key) ? 1 : 0;
    }
    return count;
  }

  final int addEach(String[] keys) {
    int count = 0;
    for (String key : keys) {
      count += add(key) ? 1 : 0;
    }
    return count;
  }

  final int containsEach(long[] keys) {
    int count = 0;
    for (long key : keys) {
      count += contains(key) ? 1 : 0;
    }
    return count;
  }

  final int containsEach(String[] keys) {
    int count = 0;
    for (String key : keys) {
      count += contains(key) ? 1 : 0;
    }
    return count;
  }

  private int addEach(byte[][] keys) {
    int count = 0;
    for (byte[] key : keys) {
      count += add(key) ? 1 : 0;
    }
    return count;
  }

  private int containsEach(byte[][] keys) {
    int count = 0;
    for (byte[] key : keys) {
      count += contains(key) ? 1 : 0;
    }
    return count;
  }

  /** Adds the numbers with these indexes. */
  final void addNumbers(long from, long to, boolean batched) {
    long[] block = new long[BLOCK];
    for (long index = from; index < to; index += BLOCK) {
      long[] keys = Keys.numbers(index, to - index < BLOCK ? new long[(int) (to - index)] : block);
      if (batched) {
        addBatches(keys);
      } else {
        addEach(keys);
      }
    }
  }
}
