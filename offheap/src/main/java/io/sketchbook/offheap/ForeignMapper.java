package io.sketchbook.offheap;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The way to {@code ForeignWords} for a class loader that does not see the classes for Java 22. In
 * a multi-release jar, Java 22 and later load the class of this name in {@code src/main/java22}.
 *
 * <p>Those versions still get this class from a directory, and from a jar that Maven Shade has
 * made: Shade drops the manifest's {@code Multi-Release}, and it relocates a versioned class's
 * content but not its path. The class file is there all the same, so this class defines it.
 */
final class ForeignMapper {
  /** Written out in full, because Shade would relocate a string that starts with the package. */
  private static final String UNRELOCATED =
      "/META-INF/versions/22/io/sketchbook/offheap/ForeignWords.class";

  private static final MethodType MAP_TYPE =
      MethodType.methodType(
          Words.class,
          Path.class,
          FileChannel.class,
          MapMode.class,
          long.class,
          long.class,
          boolean.class);

  private static final @Nullable MethodHandle MAP =
      Runtime.version().feature() >= 22 ? findMap() : null;

  private ForeignMapper() {}

  static boolean isAvailable() {
    return MAP != null;
  }

  static Words map(
      Path path, FileChannel channel, MapMode mode, long offset, long length, boolean shared)
      throws IOException {
    try {
      return (Words) requireNonNull(MAP).invokeExact(path, channel, mode, offset, length, shared);
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("ForeignWords.map declares no other exception", e);
    }
  }

  /** Returns {@code ForeignWords.map}, or null if no class file of this package can be defined. */
  private static @Nullable MethodHandle findMap() {
    String folder = ForeignMapper.class.getPackageName().replace('.', '/');
    MethodHandle map = define("/META-INF/versions/22/" + folder + "/ForeignWords.class");
    return map != null ? map : define(UNRELOCATED);
  }

  private static @Nullable MethodHandle define(String classFile) {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try (InputStream bytes = ForeignMapper.class.getResourceAsStream(classFile)) {
      return bytes == null
          ? null
          : lookup.findStatic(lookup.defineClass(bytes.readAllBytes()), "map", MAP_TYPE);
    } catch (IOException
        | ReflectiveOperationException
        | IllegalArgumentException
        | LinkageError e) {
      // The file may belong to another copy of the library, in another package. Buffers still work.
      return null;
    }
  }
}
