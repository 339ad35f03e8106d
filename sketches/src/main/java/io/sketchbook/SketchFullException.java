package io.sketchbook;

import io.sketchbook.format.internal.FilterTerms;

/**
 * A filter refused new keys, to keep its error rate. Nothing of the refused call was recorded. The
 * message names the remedies for that kind of filter, and what becomes of its keys.
 */
public final class SketchFullException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Restates a refusal, for code that builds filters on its caller's behalf. */
  public SketchFullException(String message, SketchFullException cause) {
    super(message, cause);
  }

  private SketchFullException(String message) {
    super(message);
  }

  static SketchFullException ofCapacity(SketchFile file, FilterTerms terms) {
    return refusal(file, overfull(terms, ""), rebuild(file, "a larger capacity"));
  }

  static SketchFullException ofWindow(SketchFile file, FilterTerms terms) {
    return refusal(
        file,
        overfull(terms, " in one window"),
        "wait, since it keeps its keys and takes new ones as old ones expire; or "
            + rebuild(file, "a larger capacity"));
  }

  static SketchFullException ofSize(SketchFile file, long maxBytes) {
    return refusal(
        file,
        "has reached its maximum size of " + maxBytes + " bytes",
        rebuild(file, "a larger maximum size"));
  }

  static SketchFullException ofHashes(SketchFile file, double fpp) {
    return refusal(
        file,
        "holds all the keys that 64-bit hashes allow at its rate of " + fpp,
        rebuild(file, "a higher rate"));
  }

  static SketchFullException ofMerge(SketchFile source, SketchFile target, FilterTerms terms) {
    return new SketchFullException(
        "cannot merge "
            + source
            + " into "
            + target
            + ", which "
            + overfull(terms, "")
            + "; nothing was merged: keep the filters apart and ask each, or add the keys of all"
            + " again, from their source, to a new filter with a larger capacity");
  }

  private static SketchFullException refusal(SketchFile file, String cause, String remedy) {
    return new SketchFullException(
        "the filter " + file + " " + cause + "; nothing was added: " + remedy);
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
  private static String rebuild(SketchFile file, String change) {
    return "create another "
        + file.layout.kind().label()
        + " with "
        + change
        + ", add the keys to it again from their source, and replace this one with it; keys that"
        + " are not added again are forgotten";
  }
}
