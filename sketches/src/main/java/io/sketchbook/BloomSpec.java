package io.sketchbook;

import static io.sketchbook.internal.filter.FilterMath.BITS;

import io.sketchbook.format.internal.BloomLayout;
import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.Require;
import io.sketchbook.internal.filter.Claims;
import io.sketchbook.internal.filter.FilterMath;

/** The parameters of a {@link BloomFilter}. */
public final class BloomSpec extends BlockedBloomSpec<BloomFilter> {
  private static final long serialVersionUID = 1L;
  private static final long MIN_BYTES = 16 << 10;

  private final BloomLayout layout;

  BloomSpec(BloomLayout layout) {
    this.layout = layout;
  }

  /** Sizes a filter to err at no more than {@code fpp} with this many distinct keys. */
  public static BloomSpec of(long expectedKeys, double fpp) {
    FilterTerms terms = new FilterTerms(0, expectedKeys, fpp, false);
    Geometry geometry = BITS.forAccuracy(expectedKeys, fpp, FilterMath.USUAL_OVERHEAD);
    return new BloomSpec(
        new BloomLayout(
            terms, new BloomTableLayout(geometry, Claims.areNeeded(expectedKeys, fpp))));
  }

  /**
   * Shapes a filter for this many keys whose file takes these bytes, less at most a cache line for
   * each line that a key touches. Its {@link #fpp} is whatever that comes to.
   */
  public static BloomSpec ofSize(long bytes, long expectedKeys) {
    Require.inRange("size", bytes, MIN_BYTES, Layout.MAX_BYTES);
    Require.inRange("capacity", expectedKeys, 1, FilterTerms.MAX_CAPACITY);
    double bitsPerKey = (double) Byte.SIZE * bytes / expectedKeys / FilterMath.USUAL_OVERHEAD;
    double aim =
        Math.max(
            FilterMath.classicalFpp(bitsPerKey), FilterMath.hashCollisions((double) expectedKeys));
    boolean hasClaims = Claims.areNeeded(expectedKeys, aim);
    long lines =
        (bytes - Header.LENGTH - (hasClaims ? Geometry.CLAIMS_BYTES : 0)) / Geometry.LINE_BYTES;
    Geometry model = BITS.smallest(1_000_000, aim, FilterMath.USUAL_OVERHEAD);
    Geometry shape =
        new Geometry(model.partitions(), model.probesPerWord(), lines / model.partitions(), 1);
    double fpp = BITS.fpp(shape, expectedKeys);
    if (fpp > 0.99) {
      throw new IllegalArgumentException(
          "size is " + bytes + ", but " + expectedKeys + " keys would fill so few bytes");
    }
    return new BloomSpec(
        new BloomLayout(
            new FilterTerms(0, expectedKeys, fpp, false),
            new BloomTableLayout(BITS.limitedAt(shape, FilterMath.overfullFpp(fpp)), hasClaims)));
  }

  /** Returns a spec whose false positives are other keys. Only equal seeds can be merged. */
  public BloomSpec withSeed(long seed) {
    return with(layout.terms().withSeed(seed));
  }

  /** Returns a spec for a filter that never refuses a key, however often it then errs. */
  public BloomSpec allowingOverfill() {
    return with(layout.terms().allowingOverfill());
  }

  /** Returns the predicted rate of false positives with this many distinct keys. */
  public double predictedFpp(long keys) {
    return BITS.fpp(layout.geometry(), Require.inRange("keys", keys, 0, Long.MAX_VALUE));
  }

  @Override
  public double predictedFpp() {
    return predictedFpp(capacity());
  }

  @Override
  BloomLayout layout() {
    return layout;
  }

  private BloomSpec with(FilterTerms terms) {
    return new BloomSpec(new BloomLayout(terms, layout.table()));
  }
}
