package io.sketchbook.cli;

import io.sketchbook.SketchStore;
import org.jspecify.annotations.Nullable;

/**
 * Closes the store when Ctrl-C or SIGTERM ends a command. The library's own hook only syncs, so a
 * busy command would add again after it, and its sketch would say after the next boot that it may
 * have lost adds.
 */
final class Shutdown {
  private static volatile @Nullable SketchStore store;
  private static volatile boolean begun;

  private Shutdown() {}

  static void install() {
    Runtime.getRuntime().addShutdownHook(new Thread(Shutdown::close, "sketchbook-shutdown"));
  }

  static SketchStore closing(SketchStore opened) {
    store = opened;
    return opened;
  }

  /** Says whether a command that finds its store closed has nothing to report. */
  static boolean hasBegun() {
    return begun;
  }

  private static void close() {
    begun = true;
    SketchStore opened = store;
    if (opened != null) {
      opened.close();
    }
  }
}
