package io.sketchbook.format.internal;

/** A Bloom filter of fixed size: the header and one table. */
public record BloomLayout(FilterTerms terms, BloomTableLayout table) implements BlockedBloomLayout {
  static BloomLayout read(Fields fields) {
    return new BloomLayout(FilterTerms.read(fields), BloomTableLayout.read(fields));
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    table.write(fields);
  }

  @Override
  public Kind kind() {
    return Kind.BLOOM;
  }

  @Override
  public Geometry geometry() {
    return table.geometry();
  }

  @Override
  public long byteSize() {
    return Header.LENGTH + table.byteSize();
  }

  @Override
  public MergeRule mergeRule() {
    return terms.addTo(MergeRule.of(this, MergeRule.Effect.UNION)).same("shape", geometry());
  }

  @Override
  public BloomLayout with(Limits limits) {
    return new BloomLayout(terms.with(limits), table);
  }
}
