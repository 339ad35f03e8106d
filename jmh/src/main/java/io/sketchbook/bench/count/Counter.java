package io.sketchbook.bench.count;

import io.sketchbook.KeyBatch;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Form;

/**
 * A contender's sketch, with the calls that it has. A benchmark's JVM loads one subclass, so the
 * JIT inlines them. Queries return a number only so that they cannot be optimised away.
 */
abstract class Counter {
  /** The rows of every Count-Min, as for a delta of 1%. */
  static final int DEPTH = 5;

  /** Gives 16,384 registers of a byte each. */
  static final int PRECISION = 14;

  void add(long key) {
    throw lacks("add(long)");
  }

  void add(String key) {
    throw lacks("add(String)");
  }

  long query(long key) {
    throw lacks("query(long)");
  }

  long query(String key) {
    throw lacks("query(String)");
  }

  KeyBatch newBatch() {
    throw lacks("batches");
  }

  void addAll(KeyBatch batch) {
    throw lacks("addAll");
  }

  void queryAll(KeyBatch batch, long[] results) {
    throw lacks("queryAll");
  }

  final void addEach(Block keys) {
    if (keys.form == Form.LONG) {
      for (long key : keys.numbers) {
        add(key);
      }
    } else {
      for (String key : keys.texts) {
        add(key);
      }
    }
  }

  final long queryEach(Block keys) {
    long sum = 0;
    if (keys.form == Form.LONG) {
      for (long key : keys.numbers) {
        sum += query(key);
      }
    } else {
      for (String key : keys.texts) {
        sum += query(key);
      }
    }
    return sum;
  }

  private UnsupportedOperationException lacks(String call) {
    return new UnsupportedOperationException(getClass().getSimpleName() + " has no " + call);
  }
}
