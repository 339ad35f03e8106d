package io.sketchbook.internal.kernel;

import io.sketchbook.internal.batch.Batch;

/** What a {@link MembershipKernel} offers if keys can be taken out of it. */
public interface Removals {
  /** Removes a key, and says whether it was present. */
  boolean remove(long hash);

  /** Removes keys in order, puts each verdict at its key's index, and returns how many are true. */
  int removeAll(Batch batch, boolean[] results);
}
