package io.sketchbook.format.internal;

/** A Bloom filter of fixed size: the header and one stage. */
public record BloomLayout(FilterTerms terms, BloomTableLayout stage) implements FilterLayout {
  static BloomLayout read(Fields fields) {
    return new BloomLayout(FilterTerms.read(fields), BloomTableLayout.read(fields));
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    stage.write(fields);
  }

  @Override
  public Kind kind() {
    return Kind.BLOOM;
  }

  @Override
  public Geometry geometry() {
    return stage.geometry();
  }

  @Override
  public long byteSize() {
    return Header.LENGTH + stage.byteSize();
  }
}
