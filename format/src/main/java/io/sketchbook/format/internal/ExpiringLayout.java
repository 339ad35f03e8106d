package io.sketchbook.format.internal;

/**
 * A Bloom filter that forgets: a ring of equal tables, which the {@link RotationWord} turns. They
 * hold the current generation, one for each span of the window, and a spare.
 *
 * <pre>
 * | header | claims | table 0 | ... | table spans + 1 |
 * </pre>
 *
 * @param spans the number of equal spans of time that make up a window
 */
public record ExpiringLayout(FilterTerms terms, Geometry geometry, long windowMillis, int spans)
    implements FilterLayout {
  public static final long CLAIMS_OFFSET = Header.LENGTH;
  public static final int MAX_SPANS = 8;

  private static final long TEN_YEARS_MILLIS = 3653L * 24 * 60 * 60 * 1000;

  public ExpiringLayout {
    Require.inRange("the window in milliseconds", windowMillis, 10, TEN_YEARS_MILLIS);
    requireSpans(spans);
  }

  public static void requireSpans(int spans) {
    Require.inRange("generations per window", spans, 1, MAX_SPANS);
  }

  static ExpiringLayout read(Fields fields) {
    return new ExpiringLayout(
        FilterTerms.read(fields), Geometry.read(fields), fields.nextLong(), fields.nextInt());
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    geometry.write(fields);
    fields.putLong(windowMillis).putLong(spans);
  }

  @Override
  public Kind kind() {
    return Kind.EXPIRING_BLOOM;
  }

  public int tables() {
    return spans + 2;
  }

  public long spanMillis() {
    return (windowMillis + spans - 1) / spans;
  }

  public long tableOffset(int table) {
    return CLAIMS_OFFSET + Geometry.CLAIMS_BYTES + table * geometry.byteSize();
  }

  @Override
  public long byteSize() {
    return tableOffset(tables());
  }

  @Override
  public boolean allowsRotation(long word) {
    return RotationWord.fits(word, spans);
  }
}
