package io.sketchbook.support;

import io.sketchbook.FingerprintSet;
import io.sketchbook.Internals;

/** Keeps a set's rebuilds from ending, as a copier that is paused does. */
public final class MidRebuild {
  private MidRebuild() {}

  /** While the work runs, each table that the set outgrows stays in its chain. */
  public static void keep(FingerprintSet set, Runnable work) {
    Internals.kernelOf(set).host.upkeep("hold up the rebuilds of", work);
  }
}
