package io.sketchbook.internal.distinct;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.Bounds;
import io.sketchbook.Health;
import io.sketchbook.format.internal.MergeRule;
import io.sketchbook.internal.kernel.Kernel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The union of HyperLogLogs, on the heap and at the lowest of their precisions. */
public final class DistinctUnion {
  static final double STANDARD_ERRORS_FOR_95_PERCENT = 1.96;

  private @Nullable Kernel first;
  private @Nullable UltraLogLog union;

  /** Returns the relative standard error of large counts. */
  public static double standardError(int precision) {
    return 0.761 / Math.sqrt(1 << precision);
  }

  /** Takes in a counter that has the seed of the others, and returns this union. */
  public DistinctUnion add(HyperLogLogKernel counter) {
    first = first == null ? counter : first;
    counter.requireMergeableInto(MergeRule.targetFor(first.layout, counter.layout), first.host);
    union = union == null ? counter.toHeap() : UltraLogLog.merge(union, counter.toHeap());
    return this;
  }

  public Bounds bounds() {
    return union == null ? new Bounds(0, 0, 0) : bounds(union);
  }

  static Health health(int precision, boolean mayHaveLostAdds) {
    return new Health(0, standardError(precision), mayHaveLostAdds, Optional.empty());
  }

  static Bounds bounds(UltraLogLog union) {
    double estimate = union.getDistinctCountEstimate(UltraLogLog.MAXIMUM_LIKELIHOOD_ESTIMATOR);
    double margin = STANDARD_ERRORS_FOR_95_PERCENT * standardError(union.getP());
    return new Bounds(
        (long) Math.floor(estimate / (1 + margin)),
        Math.round(estimate),
        (long) Math.ceil(estimate / (1 - margin)));
  }
}
