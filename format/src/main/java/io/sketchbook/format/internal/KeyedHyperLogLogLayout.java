package io.sketchbook.format.internal;

/**
 * Distinct counters for any number of groups. The file grows by {@linkplain HeapExtent extents},
 * and the range that follows the header is laid out like one.
 *
 * <pre>
 * | header | cursor line | 1,024 root nodes of the index | records, nodes and blocks | extents |
 * </pre>
 */
public record KeyedHyperLogLogLayout(HyperLogLogLayout counter) implements Layout {
  public static final int MAX_GROUP_BYTES = 4096;
  public static final int ROOT_BITS = 10;
  public static final int FIRST_BYTES = 128 << 10;

  static KeyedHyperLogLogLayout read(Fields fields) {
    return new KeyedHyperLogLogLayout(HyperLogLogLayout.read(fields));
  }

  @Override
  public void write(Fields fields) {
    counter.write(fields);
  }

  @Override
  public Kind kind() {
    return Kind.KEYED_HYPER_LOG_LOG;
  }

  @Override
  public long seed() {
    return counter.seed();
  }

  @Override
  public long byteSize() {
    return FIRST_BYTES;
  }

  @Override
  public boolean grows() {
    return true;
  }

  @Override
  public boolean hasHeap() {
    return true;
  }

  @Override
  public MergeRule mergeRule() {
    return counter.addTo(MergeRule.of(this, MergeRule.Effect.UNION));
  }
}
