package io.sketchbook.internal.kernel;

import io.sketchbook.FilterLoad;
import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.FilterLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Limits;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.batch.Batch;
import java.util.function.UnaryOperator;

/** A kernel that can be asked for a key, and that refuses new keys at its limits. */
public abstract class MembershipKernel extends KeySetKernel {
  protected MembershipKernel(Host host, FilterLayout layout) {
    super(host, layout);
  }

  public abstract boolean contains(long hash);

  /** Puts the answer for each key at its index in results, and returns how many are true. */
  public abstract int containsAll(Batch batch, boolean[] results);

  /** Returns how full the filter is, from all of its words. */
  public abstract FilterLoad load();

  /** Changes the limits for every process, or throws if they do not suit this filter. */
  public final void changeLimits(UnaryOperator<Limits> change) {
    host.upkeep(
        "change the limits of",
        () -> {
          host.requireLive();
          Limits limits = change.apply(((FilterLayout) presentLayout()).limits());
          requireSuitable(limits);
          long word = host.words.getVolatile(Header.LIMITS_OFFSET);
          host.words.compareAndSet(Header.LIMITS_OFFSET, word, limits.encode());
          host.raise(StateWord.CROWDED); // The next new key measures the load against them.
        });
  }

  /** Returns the length that a maximum size may not be below. */
  protected long largestFileBytes() {
    return byteSize();
  }

  /** Says whether adders of new keys must measure the load first. It does no harm when stale. */
  protected final boolean isCrowded() {
    return StateWord.has(host.knownState(), StateWord.CROWDED);
  }

  protected final void clearCrowded() {
    if (isCrowded()) {
      host.updateState(state -> StateWord.without(state, StateWord.CROWDED));
    }
  }

  private void requireSuitable(Limits limits) {
    try {
      long least = layout.grows() || layout.hasSuccessors() ? largestFileBytes() : 1;
      Require.inRange("the maximum size", limits.maxBytes(), least, Limits.NO_MAX_BYTES);
      ((FilterLayout) layout).with(limits);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot change the limits of the "
              + layout.kind().label()
              + " "
              + host
              + ": "
              + e.getMessage(),
          e);
    }
  }

  /** Returns the refusal of new keys by a filter that may grow no further. */
  public final SketchFullException atMaxSize(long maxBytes) {
    return new SketchFullException(
        "the filter "
            + host
            + " has reached its maximum size of "
            + maxBytes
            + " bytes; nothing was added: raise that with setMaxSize or `sketchbook set --max-size`, which keeps its keys");
  }
}
