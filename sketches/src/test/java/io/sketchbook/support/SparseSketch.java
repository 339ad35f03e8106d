package io.sketchbook.support;

import io.sketchbook.Internals;
import io.sketchbook.SketchSpec;
import io.sketchbook.format.internal.Header;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes an empty sketch of any size that takes no room on the disk. */
public final class SparseSketch {
  private SparseSketch() {}

  /** The header names the file's own inode, or a writer would fill the holes, and the disk. */
  public static void create(Path path, SketchSpec<?> spec) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      long inode = (Long) Files.getAttribute(path, "unix:ino");
      file.write(Header.identify(Header.encode(Internals.layoutOf(spec)), 1, inode).array());
      file.setLength(spec.sizeInBytes());
    }
  }
}
