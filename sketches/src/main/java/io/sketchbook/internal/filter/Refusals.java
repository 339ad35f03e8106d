package io.sketchbook.internal.filter;

import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.FilterTerms;
import io.sketchbook.internal.kernel.Kernel;

/** The words in which a full filter refuses keys: the cause, and the remedies that its kind has. */
final class Refusals {
  private static final String OR_OVERFILL =
      "; or accept the higher rate with setAllowsOverfill or `sketchbook set --allow-overfill`";

  private Refusals() {}

  static SketchFullException ofCapacity(Kernel filter, FilterTerms terms) {
    return refusal(filter, overfull(terms, ""), rebuild(filter, "a larger capacity") + OR_OVERFILL);
  }

  static SketchFullException ofWindow(Kernel filter, FilterTerms terms) {
    return refusal(
        filter,
        overfull(terms, " in one window"),
        "wait, since it keeps its keys and takes new ones as old ones expire; or "
            + rebuild(filter, "a larger capacity")
            + OR_OVERFILL);
  }

  static SketchFullException ofHashes(Kernel filter, double fpp) {
    return refusal(
        filter,
        "holds all the keys that 64-bit hashes allow at its rate of " + fpp,
        rebuild(filter, "a higher rate"));
  }

  static SketchFullException ofMerge(Kernel source, Kernel target, FilterTerms terms) {
    return new SketchFullException(
        "cannot merge "
            + source.host
            + " into "
            + target.host
            + ", which "
            + overfull(terms, "")
            + "; nothing was merged: keep the filters apart and ask each, or add the keys of all"
            + " again, from their source, to a new filter with a larger capacity");
  }

  private static SketchFullException refusal(Kernel filter, String cause, String remedy) {
    return new SketchFullException(
        "the filter " + filter.host + " " + cause + "; nothing was added: " + remedy);
  }

  private static String overfull(FilterTerms terms, String when) {
    return "was sized for "
        + terms.capacity()
        + " keys"
        + when
        + ", and with more would err far above its rate of "
        + terms.fpp();
  }

  /** A filter cannot list its keys, and only one of its own kind can replace it. */
  private static String rebuild(Kernel filter, String change) {
    return "create another "
        + filter.layout.kind().label()
        + " with "
        + change
        + ", add the keys to it again from their source, and replace this one with it; keys that"
        + " are not added again are forgotten";
  }
}
