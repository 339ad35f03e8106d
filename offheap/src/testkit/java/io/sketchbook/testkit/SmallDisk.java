package io.sketchbook.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real file system of 8 MiB, to fill up. */
public final class SmallDisk implements AutoCloseable {
  private final Mount mount;

  private SmallDisk(Mount mount) {
    this.mount = mount;
  }

  /** Needs what {@link Mount} does. */
  public static SmallDisk mountIn(Path parent) throws IOException {
    return new SmallDisk(
        Mount.at(parent.resolve("small-disk"), "mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs"));
  }

  public Path root() {
    return mount.root();
  }

  /** Takes all the space that is left, with a file that the caller may delete. */
  public Path fill() throws IOException {
    return fillAllBut(0);
  }

  /** As {@link #fill}, but leaves this many bytes free. */
  public Path fillAllBut(long bytes) throws IOException {
    int ballast = (int) (root().toFile().getUsableSpace() - bytes);
    return Files.write(root().resolve("ballast"), new byte[ballast]);
  }

  @Override
  public void close() throws IOException {
    mount.close();
  }
}
