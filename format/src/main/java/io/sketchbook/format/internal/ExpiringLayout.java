package io.sketchbook.format.internal;

/**
 * A Bloom filter that forgets: a ring of equal tables, which the {@link RotationWord} turns. They
 * hold the current generation, one for each span of the window, and a spare.
 *
 * <pre>
 * | header | claims | table 0 | ... | table spans + 1 |
 * </pre>
 *
 * @param generations the generations in a window. Each takes the keys of one <em>span</em>, an
 *     equal share of the window. Spans are numbered from 1970 on
 */
public record ExpiringLayout(
    FilterTerms terms, Geometry geometry, long windowMillis, int generations)
    implements BlockedBloomLayout {
  public static final long CLAIMS_OFFSET = Header.LENGTH;
  public static final int MAX_GENERATIONS = 8;

  static final long TEN_YEARS_MILLIS = 3653L * 24 * 60 * 60 * 1000;

  public ExpiringLayout {
    Require.inRange("the window in milliseconds", windowMillis, 10, TEN_YEARS_MILLIS);
    requireGenerations(generations);
  }

  public static void requireGenerations(int generations) {
    Require.inRange("generations per window", generations, 1, MAX_GENERATIONS);
  }

  static ExpiringLayout read(Fields fields) {
    return new ExpiringLayout(
        FilterTerms.read(fields), Geometry.read(fields), fields.nextLong(), fields.nextInt());
  }

  @Override
  public void write(Fields fields) {
    terms.write(fields);
    geometry.write(fields);
    fields.putLong(windowMillis).putLong(generations);
  }

  @Override
  public Kind kind() {
    return Kind.EXPIRING_BLOOM;
  }

  public int tables() {
    return generations + 2;
  }

  public long spanMillis() {
    return (windowMillis + generations - 1) / generations;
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
    return RotationWord.fits(word, generations);
  }

  @Override
  public ExpiringLayout with(Limits limits) {
    return new ExpiringLayout(terms.with(limits), geometry, windowMillis, generations);
  }
}
