package io.sketchbook.internal.clock;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The present boot of the machine, as far as this process can see it. */
public final class Boot {
  private Boot() {}

  /** Returns the kernel's random id of this boot, unless it is hidden from this process. */
  public static Optional<String> id() {
    try {
      return Optional.of(Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip());
    } catch (IOException hidden) {
      return Optional.empty();
    }
  }

  /** Returns when {@link System#nanoTime} was zero, which on Linux is when the machine came up. */
  public static long nanoTimeOriginMillis() {
    return System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
