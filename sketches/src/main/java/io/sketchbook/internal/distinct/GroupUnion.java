package io.sketchbook.internal.distinct;

import com.dynatrace.hash4j.distinctcount.DistinctCountUtil;
import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import io.sketchbook.Bounds;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The union of some groups, on the heap: distinct tokens up to their {@linkplain Tokens#limit
 * limit}, and registers beyond. Its estimate depends only on the keys and the precision.
 */
public final class GroupUnion {
  private static final int[] NO_TOKENS = {};

  private final int precision;
  private final int tokenLimit;
  private int[] tokens = NO_TOKENS;
  private int count;
  private boolean isSettled = true;
  private @Nullable UltraLogLog registers;

  public GroupUnion(int precision) {
    this(precision, Tokens.limit(precision));
  }

  private GroupUnion(int precision, int tokenLimit) {
    this.precision = precision;
    this.tokenLimit = tokenLimit;
  }

  /** Returns a union that keeps tokens for as long as they take less space than registers. */
  static GroupUnion forMerge(int precision) {
    return new GroupUnion(precision, 3 * Tokens.limit(precision));
  }

  public boolean isEmpty() {
    return count == 0 && registers == null;
  }

  /** Says, quickly, whether the estimate may reach a number. */
  public boolean mayReach(long estimate) {
    return registers != null || Tokens.mayReach(count, tokenLimit, estimate);
  }

  public Bounds bounds() {
    if (hasRegisters()) {
      return DistinctUnion.bounds(registers());
    }
    double keys = Tokens.keysFor(count);
    // The number of collisions is Poisson, so its variance is its mean.
    double margin = DistinctUnion.STANDARD_ERRORS_FOR_95_PERCENT * Math.sqrt(keys - count);
    return new Bounds(
        Math.max(count, Math.round(keys - margin)), Math.round(keys), Math.round(keys + margin));
  }

  void add(int token) {
    if (registers == null && count == tokens.length) {
      makeRoom();
    }
    if (registers != null) {
      registers.addToken(token);
    } else {
      tokens[count++] = token;
      isSettled = count == 1;
    }
  }

  /** Takes in registers that the caller will not use again. */
  void add(UltraLogLog more) {
    if (!more.isEmpty()) {
      boolean isAll = isEmpty() && more.getP() == precision;
      registers = isAll ? more : UltraLogLog.merge(registers(), more);
    }
  }

  boolean hasRegisters() {
    settle();
    return registers != null;
  }

  int tokenCount() {
    settle();
    return count;
  }

  int[] tokens() {
    settle();
    return Arrays.copyOf(tokens, count);
  }

  /** Returns the registers, into which it moves any tokens. */
  UltraLogLog registers() {
    if (registers == null) {
      registers = UltraLogLog.create(precision);
      for (int i = 0; i < count; i++) {
        registers.addToken(tokens[i]);
      }
      count = 0;
      tokens = NO_TOKENS;
    }
    return registers;
  }

  private void makeRoom() {
    if (count > 2 * tokenLimit) {
      settle();
    } else {
      tokens = Arrays.copyOf(tokens, Math.max(4, 2 * count));
    }
  }

  private void settle() {
    if (!isSettled) {
      count = DistinctCountUtil.deduplicateTokens(tokens, 0, count);
      isSettled = true;
      if (count > tokenLimit) {
        registers();
      }
    }
  }
}
