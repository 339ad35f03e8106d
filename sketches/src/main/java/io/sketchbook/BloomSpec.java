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

  /**
   * Sizes a filter by its capacity and false-positive rate.
   *
   * @param expectedKeys the number of distinct keys that it must hold, from 1 to 2<sup>44</sup>
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @return a spec that keeps that rate up to that many keys
   * @throws IllegalArgumentException if an argument is out of range, or 64-bit hashes or the
   *     largest file cannot give that rate for so many keys
   */
  public static BloomSpec of(long expectedKeys, double fpp) {
    FilterTerms terms = new FilterTerms(0, expectedKeys, fpp, false);
    Geometry geometry = BITS.forAccuracy(expectedKeys, fpp, FilterMath.USUAL_OVERHEAD);
    return new BloomSpec(
        new BloomLayout(
            terms, new BloomTableLayout(geometry, Claims.areNeeded(expectedKeys, fpp))));
  }

  /**
   * Sizes a filter by the length of its file. The file may be shorter by up to 64 bytes for each
   * cache line that a key touches.
   *
   * @param bytes the length of the file, at least 16 KiB
   * @param expectedKeys the number of distinct keys that it must hold, from 1 to 2<sup>44</sup>
   * @return a spec whose {@link #fpp} is the rate that those bytes give for that many keys
   * @throws IllegalArgumentException if an argument is out of range, or the rate would be above
   *     0.99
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

  /**
   * Returns a copy of this spec with another seed, so that other keys are false positives. Only
   * sketches with equal seeds can be merged.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public BloomSpec withSeed(long seed) {
    return with(layout.terms().withSeed(seed));
  }

  /**
   * {@return a copy of this spec for a filter that never throws {@link SketchFullException}} Past
   * its capacity, such a filter's false-positive rate rises towards 1.
   */
  public BloomSpec allowingOverfill() {
    return with(layout.terms().allowingOverfill());
  }

  /**
   * {@return the predicted false-positive rate with a given number of distinct keys}
   *
   * @param keys the number of keys, which may exceed the capacity
   * @throws IllegalArgumentException if the number is negative
   */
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
