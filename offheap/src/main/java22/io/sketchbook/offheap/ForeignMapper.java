package io.sketchbook.offheap;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/** The way to {@link ForeignWords}, as Java 22 and later find it in a multi-release jar. */
final class ForeignMapper {
  private ForeignMapper() {}

  static boolean isAvailable() {
    return true;
  }

  static Words map(
      Path path, FileChannel channel, MapMode mode, long offset, long length, boolean shared)
      throws IOException {
    return ForeignWords.map(path, channel, mode, offset, length, shared);
  }
}
