package io.sketchbook.internal.filter;

import static io.sketchbook.internal.filter.FilterMath.BITS;

import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.Descriptors;
import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.format.internal.Geometry;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.internal.kernel.MembershipKernel;

/**
 * Sizes the stages of a scalable filter (Almeida, Baquero, Preguiça and Hutchison, 2007).
 *
 * <p>A part of the promised rate is set aside for keys with equal hashes, and that limits the keys
 * in all. BloomTable i gets 1 / ((i + 1)(i + 2)) of the rest. Those shares sum to 1, and unlike the
 * usual geometric ones they leave the first stage half, yet cost later ones only a few bits a key.
 */
public final class GrowthPlan {
  /** The state word could count more, but doubling reaches any limit on keys long before. */
  private static final int MAX_STAGES = 200;

  /** A stage's load is only sampled, so it closes this far below its rate, above its capacity. */
  private static final double MARGIN = 1.02;

  /** About the descriptor, the claims and the lines of the smallest stage. */
  private static final int LEAST_STAGE_BYTES = 9 << 10;

  private GrowthPlan() {}

  private static long maxKeys(double fpp) {
    return (long) (collisionShare(fpp) * 0x1p64);
  }

  public static BloomTableLayout firstStage(FilterTerms terms) {
    FilterMath.requireEnoughHashes(terms.capacity(), terms.fpp(), collisionShare(terms.fpp()));
    return stage(terms.fpp(), 0, terms.capacity());
  }

  /** Returns the next stage: as large as the factor asks or the limits leave, and at least keys. */
  static BloomTableLayout nextStage(
      ScalableLayout layout, BloomTable[] stages, long bytes, int keys, MembershipKernel filter) {
    double fpp = layout.terms().fpp();
    long keysLeft = maxKeys(fpp);
    long previous = 0;
    for (BloomTable stage : stages) {
      previous = Math.min(stage.geometry.keyLimit(), FilterTerms.MAX_CAPACITY);
      keysLeft -= previous;
    }
    long wanted = Math.max(keys, previous * layout.growthFactor());
    long bytesLeft = layout.maxBytes() - bytes - Descriptors.BYTES;
    boolean isShortOfBytes = false;
    for (long size = wanted; size >= keys && stages.length < MAX_STAGES; size = size * 3 / 4) {
      if (size <= Math.min(keysLeft, FilterTerms.MAX_CAPACITY >> 4)) {
        BloomTableLayout next = stage(fpp, stages.length, size);
        if (next.geometry().keyLimit() <= keysLeft) {
          if (next.byteSize() <= bytesLeft) {
            return next;
          }
          isShortOfBytes = true;
        }
      }
    }
    throw isShortOfBytes ? filter.atMaxSize(layout.maxBytes()) : Refusals.ofHashes(filter, fpp);
  }

  /** Estimates the keys that further stages can take, if they need as many bytes as the newest. */
  static double keysToCome(ScalableLayout layout, BloomTable[] stages, long bytes) {
    long keysLeft = maxKeys(layout.terms().fpp());
    for (BloomTable stage : stages) {
      keysLeft -= stage.geometry.keyLimit();
    }
    Geometry newest = stages[stages.length - 1].geometry;
    double bytesLeft = (double) layout.maxBytes() - bytes - LEAST_STAGE_BYTES;
    return Math.max(
        0, Math.min((double) keysLeft, bytesLeft * newest.keyLimit() / newest.byteSize()));
  }

  private static BloomTableLayout stage(double fpp, int index, long keys) {
    double share = (fpp - collisionShare(fpp)) / ((index + 1) * (index + 2));
    Geometry shape =
        BITS.smallest((long) Math.ceil(keys * MARGIN * MARGIN), share, FilterMath.LAYERED_OVERHEAD);
    long keyLimit = (long) (BITS.keysAtCellFpp(shape, share) / MARGIN);
    return new BloomTableLayout(FilterMath.withLimit(shape, keyLimit), Claims.areNeeded(keys, fpp));
  }

  private static double collisionShare(double fpp) {
    return Math.min(0.6 * fpp, FilterMath.hashCollisions(FilterTerms.MAX_CAPACITY));
  }
}
