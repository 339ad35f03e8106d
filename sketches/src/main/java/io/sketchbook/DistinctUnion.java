package io.sketchbook;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import org.jspecify.annotations.Nullable;

/** The union of HyperLogLogs, on the heap and at the lowest of their precisions. */
final class DistinctUnion {
  private static final double STANDARD_ERRORS_FOR_95_PERCENT = 1.96;

  private @Nullable Cells first;
  private @Nullable UltraLogLog union;

  DistinctUnion add(Cells cells) {
    if (!(cells instanceof HyperLogLogCells counter)) {
      throw cells.notA(HyperLogLog.class);
    }
    first = first == null ? cells : first;
    Mergeability.require(first, cells);
    union = union == null ? counter.copy() : UltraLogLog.merge(union, counter.copy());
    return this;
  }

  Bounds bounds() {
    if (union == null) {
      return new Bounds(0, 0, 0);
    }
    double estimate = union.getDistinctCountEstimate(UltraLogLog.MAXIMUM_LIKELIHOOD_ESTIMATOR);
    double margin = STANDARD_ERRORS_FOR_95_PERCENT * HyperLogLogSpec.standardError(union.getP());
    return new Bounds(
        (long) Math.floor(estimate / (1 + margin)),
        Math.round(estimate),
        (long) Math.ceil(estimate / (1 - margin)));
  }
}
