package io.sketchbook.cli.command;

import io.sketchbook.SketchStore;
import org.jspecify.annotations.Nullable;

/**
 * Closes the store when Ctrl-C or SIGTERM ends a command. The library's own hook only syncs, so a
 * busy command would add again after it, and its sketch would say after the next boot that it may
 * have lost adds.
 */
public final class ShutdownHook {
  private static volatile @Nullable SketchStore store;
  private static volatile boolean begun;

  private ShutdownHook() {}

  public static void install() {
    Runtime.getRuntime().addShutdownHook(new Thread(ShutdownHook::close, "sketchbook-shutdown"));
  }

  static SketchStore closeOnExit(SketchStore opened) {
    store = opened;
    return opened;
  }

  /** Says whether the JVM is exiting, in which case a closed store is no error to report. */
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
