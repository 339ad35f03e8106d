package io.sketchbook.format.internal;

/**
 * A Count-Min sketch. The totals hold, in stripes, what the first row does not tell of the sum of
 * all counts: everything under conservative update, and otherwise what such sketches merged in.
 *
 * <pre>
 * | header | 512 totals | depth rows of width counters of 64 bits |
 * </pre>
 */
public record CountMinLayout(long seed, long width, int depth, boolean conservative)
    implements Layout {
  public static final int TOTALS = 512;
  public static final int TOTALS_BYTES = TOTALS * Long.BYTES;

  public CountMinLayout {
    Require.inRange("depth", depth, 1, 64);
    Require.inRange("width", width, 1, MAX_BYTES / Long.BYTES / depth);
  }

  static CountMinLayout read(Fields fields) {
    return new CountMinLayout(
        fields.nextLong(), fields.nextLong(), fields.nextInt(), fields.nextBoolean());
  }

  @Override
  public void write(Fields fields) {
    fields.putLong(seed).putLong(width).putLong(depth).putBoolean(conservative);
  }

  @Override
  public Kind kind() {
    return Kind.COUNT_MIN;
  }

  @Override
  public long byteSize() {
    return Header.LENGTH + TOTALS_BYTES + width * depth * Long.BYTES;
  }

  @Override
  public MergeRule mergeRule() {
    MergeRule rule = addTo(MergeRule.of(this, MergeRule.Effect.SUM));
    return conservative
        ? rule.onlyAsSource(
            new CountMinLayout(seed, width, depth, false),
            "the target updates conservatively, and could then under-count; merge into a plain one")
        : rule;
  }

  MergeRule addTo(MergeRule rule) {
    return rule.same("width", width).same("depth", depth).same("seed", seed);
  }
}
