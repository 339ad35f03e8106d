package io.sketchbook.offheap;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.stream.Stream;
import net.openhft.chronicle.core.OS;

/** The two ways to map a file. They read and write the same bytes, also at the same time. */
enum Mapping {
  CHRONICLE {
    @Override
    Words map(Path path, FileChannel channel, MapMode mode, long offset, long length)
        throws IOException {
      return ChronicleWords.map(path, channel, mode, offset, length);
    }

    @Override
    void requireUsable() {
      Module chronicle = OS.class.getModule();
      String target = chronicle.isNamed() ? chronicle.getName() : "ALL-UNNAMED";
      String flags =
          Stream.of("java.lang.reflect", "sun.nio.ch")
              .filter(name -> !Object.class.getModule().isOpen(name, chronicle))
              .map(name -> "--add-opens java.base/" + name + "=" + target)
              .collect(joining(" "));
      if (!flags.isEmpty()) {
        throw new IllegalStateException(
            "Sketchbook cannot map files in this JVM. Add these flags to the java command: "
                + flags);
      }
    }
  },

  FOREIGN {
    @Override
    Words map(Path path, FileChannel channel, MapMode mode, long offset, long length)
        throws IOException {
      try {
        // By name, since only a build on Java 22 or later has the class.
        return Class.forName("io.sketchbook.offheap.ForeignWords")
            .asSubclass(Words.class)
            .getDeclaredConstructor(
                Path.class, FileChannel.class, MapMode.class, long.class, long.class)
            .newInstance(path, channel, mode, offset, length);
      } catch (InvocationTargetException e) {
        throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("the java.lang.foreign mapping is incomplete", e);
      }
    }

    @Override
    void requireUsable() {
      if (!HAS_FOREIGN) {
        throw new IllegalStateException(
            PROPERTY + "=foreign needs Sketchbook to be built and run on Java 22 or later");
      }
    }
  };

  private static final String PROPERTY = "sketchbook.mapping";

  static final boolean HAS_FOREIGN =
      Runtime.version().feature() >= 22 && Mapping.class.getResource("ForeignWords.class") != null;

  abstract Words map(Path path, FileChannel channel, MapMode mode, long offset, long length)
      throws IOException;

  abstract void requireUsable();

  /** Returns the mapping that this JVM uses, or says what the JVM lacks. */
  static Mapping chosen() {
    if (ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
      throw new IllegalStateException("Sketchbook needs a little-endian processor");
    }
    String choice = System.getProperty(PROPERTY, HAS_FOREIGN ? "foreign" : "chronicle");
    Mapping mapping =
        switch (choice) {
          case "chronicle" -> CHRONICLE;
          case "foreign" -> FOREIGN;
          default ->
              throw new IllegalStateException(
                  PROPERTY + " is '" + choice + "', but must be chronicle or foreign");
        };
    mapping.requireUsable();
    return mapping;
  }
}
