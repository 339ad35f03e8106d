package io.sketchbook.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.format.internal.Require;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Maps names to paths inside the store, one to one. The paths are lower-case ASCII, so they mean
 * the same under every locale and on file systems that ignore case.
 */
public final class SketchNames {
  static final int MAX_BYTES = 512;

  private static final String SUFFIX = ".sketch";
  private static final String CONTINUED = ".more/";
  private static final int SEGMENT_LENGTH = 240;

  private SketchNames() {}

  public static String toPath(String name) {
    byte[] utf8 = Require.utf8("a name", name, MAX_BYTES);
    StringBuilder path = new StringBuilder();
    for (byte b : utf8) {
      if (isPlain(b) || (b == '.' && !path.isEmpty())) {
        path.append((char) b);
      } else {
        HexFormat.of().toHexDigits(path.append('%'), b);
      }
    }
    for (int end = (path.length() - 1) / SEGMENT_LENGTH; end > 0; end--) {
      path.insert(end * SEGMENT_LENGTH, CONTINUED);
    }
    return path.append(SUFFIX).toString();
  }

  /** Returns null for a path that no name maps to, such as a file that a user left there. */
  static @Nullable String fromPath(String path) {
    if (!path.endsWith(SUFFIX)) {
      return null;
    }
    String encoded = path.substring(0, path.length() - SUFFIX.length()).replace(CONTINUED, "");
    try {
      String name = URLDecoder.decode(encoded, UTF_8);
      return toPath(name).equals(path) ? name : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  public static boolean looksLikeSketch(Path file) {
    return file.toString().endsWith(SUFFIX);
  }

  static boolean continuesInside(String directoryName) {
    return (directoryName + "/").endsWith(CONTINUED);
  }

  private static boolean isPlain(byte b) {
    return (b >= 'a' && b <= 'z') || (b >= '0' && b <= '9') || b == '-' || b == '_';
  }
}
