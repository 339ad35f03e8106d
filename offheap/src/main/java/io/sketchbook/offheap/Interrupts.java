package io.sketchbook.offheap;

import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;

/** Keeps an interrupt, which closes any channel that its thread uses, from failing a call. */
public final class Interrupts {
  private Interrupts() {}

  /**
   * Repeats some work until no interrupt cuts it short, so the work must open its channel anew. An
   * interrupt stays set for the caller.
   */
  public static <T> T despite(IoSupplier<T> work) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      while (true) {
        try {
          return work.get();
        } catch (ClosedByInterruptException e) {
          interrupted |= Thread.interrupted();
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
