package io.sketchbook.format.internal;

/**
 * A distinct counter.
 *
 * <pre>
 * | header | 2^precision registers of one byte |
 * </pre>
 */
public record HyperLogLogLayout(long seed, int precision) implements Layout {
  public HyperLogLogLayout {
    Require.inRange("precision", precision, 3, 24);
  }

  static HyperLogLogLayout read(Fields fields) {
    return new HyperLogLogLayout(fields.nextLong(), fields.nextInt());
  }

  @Override
  public void write(Fields fields) {
    fields.putLong(seed).putLong(precision);
  }

  @Override
  public Kind kind() {
    return Kind.HYPER_LOG_LOG;
  }

  public int registers() {
    return 1 << precision;
  }

  @Override
  public long byteSize() {
    return Header.LENGTH + (long) registers();
  }

  /** A coarser sketch lacks the hash bits that would place its keys in a finer one. */
  @Override
  public MergeRule mergeRule() {
    return addTo(MergeRule.of(this, MergeRule.Effect.UNION));
  }

  MergeRule addTo(MergeRule rule) {
    return rule.same("seed", seed).atLeast("precision", precision);
  }
}
