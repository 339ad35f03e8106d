package io.sketchbook.offheap;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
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
      try {
        // By name, since only a build on Java 22 or later has the class.
        return (Words)
            Class.forName("io.sketchbook.offheap.ForeignWords")
                .getDeclaredConstructors()[0]
                .newInstance(path, channel, mode, offset, length, shared);
      } catch (InvocationTargetException e) {
        throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("the java.lang.foreign mapping is incomplete", e);
      }
    }
  };

  private static final String PROPERTY = "sketchbook.mapping";

  private static final boolean HAS_FOREIGN =
      Runtime.version().feature() >= 22 && Mapping.class.getResource("ForeignWords.class") != null;

  private static final String CHOICE =
      System.getProperty(PROPERTY, HAS_FOREIGN ? "foreign" : "buffer");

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
    if (STOPS_RUNNING_CALLS && !HAS_FOREIGN) {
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
}
