package io.sketchbook.format.internal;

/**
 * A Bloom filter that grows: the header, the first stage, and as many more as the state word
 * counts. Bytes after those are left from a growth that was cut short, and mean nothing.
 */
public record ScalableLayout(
    FilterTerms terms, BloomTableLayout first, int growthFactor, long maxBytes)
    implements BlockedBloomLayout {
  public ScalableLayout {
    Require.inRange("the growth factor", growthFactor, 2, 16);
    Require.inRange("the maximum size", maxBytes, Header.LENGTH + first.byteSize(), Long.MAX_VALUE);
  }

  static ScalableLayout read(Fields fields) {
    return new ScalableLayout(
        FilterTerms.read(fields),
        BloomTableLayout.read(fields),
        fields.nextInt(),
        fields.nextLong());
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    first.write(fields);
    fields.putLong(growthFactor).putLong(maxBytes);
  }

  @Override
  public Kind kind() {
    return Kind.SCALABLE_BLOOM;
  }

  @Override
  public Geometry geometry() {
    return first.geometry();
  }

  @Override
  public long byteSize() {
    return Header.LENGTH + first.byteSize();
  }

  @Override
  public boolean grows() {
    return true;
  }

  @Override
  public Limits limits() {
    return new Limits(false, maxBytes);
  }

  @Override
  public ScalableLayout with(Limits limits) {
    if (limits.allowsOverfill()) {
      throw new IllegalArgumentException(
          "a filter that grows is never overfilled; raise its maximum size instead");
    }
    return new ScalableLayout(terms, first, growthFactor, limits.maxBytes());
  }
}
