package io.sketchbook.format;

/**
 * A Bloom filter of fixed size.
 *
 * <pre>
 * | header | claims, if any | lines of 512 bits |
 * </pre>
 */
public record BloomLayout(FilterTerms terms, Geometry geometry, boolean hasClaims)
    implements FilterLayout {
  public static final long CLAIMS_OFFSET = Header.LENGTH;

  static BloomLayout read(Fields fields) {
    return new BloomLayout(FilterTerms.read(fields), Geometry.read(fields), fields.nextBoolean());
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    geometry.write(fields);
    fields.putBoolean(hasClaims);
  }

  @Override
  public Kind kind() {
    return Kind.BLOOM;
  }

  public long linesOffset() {
    return CLAIMS_OFFSET + (hasClaims ? Geometry.CLAIMS_BYTES : 0);
  }

  @Override
  public long byteSize() {
    return linesOffset() + geometry.byteSize();
  }
}
