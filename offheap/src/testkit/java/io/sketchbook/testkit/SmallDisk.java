package io.sketchbook.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real file system of 8 MiB, to fill up. */
public final class SmallDisk implements AutoCloseable {
  private final Path root;

  private SmallDisk(Path root) {
    this.root = root;
  }

  /** Skips the test where mounting is not allowed, except for root in CI, where it must run. */
  public static SmallDisk mountIn(Path parent) throws IOException {
    Path root = Files.createDirectory(parent.resolve("small-disk"));
    Process mount = shell("mount -t tmpfs -o size=8m tmpfs \"$0\"", root);
    if (mount.exitValue() != 0) {
      String reason =
          "cannot mount a tmpfs: " + new String(mount.getInputStream().readAllBytes(), UTF_8);
      if (System.getenv("CI") != null && "root".equals(System.getProperty("user.name"))) {
        throw new AssertionError(reason);
      }
      return abort(reason);
    }
    return new SmallDisk(root);
  }

  public Path root() {
    return root;
  }

  /** Takes all the space that is left, with a file that the caller may delete. */
  public Path fill() throws IOException {
    return Files.write(root.resolve("ballast"), new byte[(int) root.toFile().getUsableSpace()]);
  }

  /** Unmounts lazily, because a closed mapping may still wait for the collector. */
  @Override
  public void close() throws IOException {
    assertThat(shell("umount -l \"$0\"", root).exitValue()).as("exit status of umount").isZero();
  }

  private static Process shell(String script, Path argument) throws IOException {
    return new ProcessBuilder("sh", "-c", script, argument.toString())
        .redirectErrorStream(true)
        .start()
        .onExit()
        .join();
  }
}
