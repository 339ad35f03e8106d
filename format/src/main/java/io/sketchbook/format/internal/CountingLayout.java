package io.sketchbook.format.internal;

/**
 * A Bloom filter of counters.
 *
 * <pre>
 * | header | lines of 128 counters of 4 bits |
 * </pre>
 */
public record CountingLayout(FilterTerms terms, Geometry geometry) implements BlockedBloomLayout {
  static CountingLayout read(Fields fields) {
    return new CountingLayout(FilterTerms.read(fields), Geometry.read(fields));
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    geometry.write(fields);
  }

  @Override
  public Kind kind() {
    return Kind.COUNTING_BLOOM;
  }

  @Override
  public long byteSize() {
    return Header.LENGTH + geometry.byteSize();
  }

  @Override
  public MergeRule mergeRule() {
    return terms.addTo(MergeRule.of(this, MergeRule.Effect.SUM)).same("shape", geometry);
  }

  @Override
  public CountingLayout with(Limits limits) {
    return new CountingLayout(terms.with(limits), geometry);
  }
}
