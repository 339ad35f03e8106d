package io.sketchbook.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real mount. Where it is not allowed, the test skips as {@link Commands#runOrSkip} says. */
public record Mount(Path root) implements AutoCloseable {
  /** Runs a command that takes the mount point as its last argument. */
  public static Mount at(Path root, String... command) throws IOException {
    List<String> line = new ArrayList<>(List.of(command));
    line.add(Files.createDirectories(root).toString());
    Commands.runOrSkip(line);
    return new Mount(root);
  }

  public static Mount readOnly(Path source, Path root) throws IOException {
    return at(root, "mount", "-o", "bind,ro", source.toString());
  }

  /** Lays an overlay on a directory, with its upper layer on the given disk. */
  public static Mount overlay(Path lower, Path disk, Path root, String moreOptions)
      throws IOException {
    String layers =
        "lowerdir=%s,upperdir=%s,workdir=%s,%s"
            .formatted(
                lower,
                Files.createDirectory(disk.resolve("upper")),
                Files.createDirectory(disk.resolve("work")),
                moreOptions);
    return at(root, "mount", "-t", "overlay", "-o", layers, "overlay");
  }

  /** Shows a local directory through FUSE, as a file system of the type {@code fuse.<subtype>}. */
  public static Mount fuse(String subtype, Path source, Path root) throws IOException {
    return at(root, "bindfs", "-o", "subtype=" + subtype, source.toString());
  }

  /** Unmounts lazily, because a mapping may be waiting for its last call to end. */
  @Override
  public void close() throws IOException {
    Commands.run(List.of("umount", "-l", root.toString()));
  }
}
