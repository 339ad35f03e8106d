package io.sketchbook.bench.harness;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Judges ratios, of which higher is better, and keeps the score. */
public final class Targets {
  private int measured;
  private int met;

  public String judge(double ratio, @Nullable Double target) {
    if (target == null) {
      return cut(ratio).toPlainString();
    }
    boolean isMet = ratio >= target;
    measured++;
    met += isMet ? 1 : 0;
    String aim = cut(target).stripTrailingZeros().toPlainString();
    return cut(ratio) + " (" + aim + ") " + (isMet ? "met" : "**missed**");
  }

  public String summary() {
    return "\nTargets met: " + met + " of the " + measured + " measured.\n";
  }

  /** Rounds down, so that 4.999 does not look like 5. */
  private static BigDecimal cut(double ratio) {
    return BigDecimal.valueOf(ratio).setScale(2, RoundingMode.DOWN);
  }
}
