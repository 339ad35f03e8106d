package io.sketchbook.offheap;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/** The two ways to map a file. They read and write the same bytes, also at the same time. */
enum Mapping {
  BUFFER {
    @Override
    Words map(
        Path path, FileChannel channel, MapMode mode, long offset, long length, boolean shared)
        throws IOException {
      return BufferWords.map(path, channel, mode, offset, length);
    }
  },

  FOREIGN {
    @Override
    Words map(
        Path path, FileChannel channel, MapMode mode, long offset, long length, boolean shared)
        throws IOException {
      return ForeignMapper.map(path, channel, mode, offset, length, shared);
    }
  };

  private static final String PROPERTY = "sketchbook.mapping";

  private static final String CHOICE = choice();

  /** Whether the JDK stops a call whose mapping is closed under it. A constant, for the JIT. */
  static final boolean STOPS_RUNNING_CALLS = CHOICE.equals("foreign");

  /** Maps a range: for any thread if it is shared, and else for this thread alone. */
  abstract Words map(
      Path path, FileChannel channel, MapMode mode, long offset, long length, boolean shared)
      throws IOException;

  /** Returns the mapping that this JVM uses, or says what the JVM lacks. */
  static Mapping chosen() {
    if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
      throw new IllegalStateException("Sketchbook needs a little-endian processor");
    }
    if (STOPS_RUNNING_CALLS && !ForeignMapper.isAvailable()) {
      throw new IllegalStateException(
          PROPERTY + "=foreign needs Sketchbook to be built and run on Java 22 or later");
    }
    return switch (CHOICE) {
      case "buffer", "chronicle" -> BUFFER;
      case "foreign" -> FOREIGN;
      default ->
          throw new IllegalStateException(
              PROPERTY + " is '" + CHOICE + "', but must be buffer or foreign");
    };
  }

  /** Leaves {@link ForeignMapper} alone if the user chose, since it may load a second subclass. */
  private static String choice() {
    String asked = System.getProperty(PROPERTY);
    if (asked != null) {
      return asked;
    }
    return ForeignMapper.isAvailable() ? "foreign" : "buffer";
  }
}
