package io.sketchbook.stress;

/** What the harness is looking for. */
final class BrokenPromise extends AssertionError {
  private static final long serialVersionUID = 1L;

  BrokenPromise(String fault, String evidence) {
    super("broken promise: " + fault + ": " + evidence);
  }
}
