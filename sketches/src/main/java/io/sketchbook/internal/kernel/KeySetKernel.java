package io.sketchbook.internal.kernel;

import io.sketchbook.format.internal.Layout;
import io.sketchbook.internal.batch.Batch;

/** A kernel that stands for a set of keys: a filter, or a distinct counter. */
public abstract class KeySetKernel extends Kernel {
  protected KeySetKernel(Host host, Layout layout) {
    super(host, layout);
  }

  /** Adds a key, and says whether it was news. */
  public abstract boolean add(long hash);

  /** Adds keys in order, puts each verdict at its key's index, and returns how many are true. */
  public abstract int addAll(Batch batch, boolean[] results);
}
