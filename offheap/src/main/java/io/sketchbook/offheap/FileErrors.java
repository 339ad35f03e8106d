package io.sketchbook.offheap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Words an I/O failure so that it names the file, the cause and, where we know one, the remedy. */
public final class FileErrors {
  private static final String NO_SPACE = "No space left on device";

  private FileErrors() {}

  /** Returns a failure that reads "cannot {@code verb} {@code path}: cause; remedy". */
  public static UncheckedIOException cannot(String verb, Path path, IOException cause) {
    return new UncheckedIOException("cannot " + verb + " " + path + ": " + explain(cause), cause);
  }

  /**
   * Returns the result of some work on a file, and throws its failure as {@link #cannot} words it.
   */
  public static <T> T call(String verb, Path path, IoSupplier<T> work) {
    try {
      return work.get();
    } catch (IOException e) {
      throw cannot(verb, path, e);
    }
  }

  /** Does some work on a file, and throws its failure as {@link #cannot} words it. */
  public static void run(String verb, Path path, IoRunnable work) {
    try {
      work.run();
    } catch (IOException e) {
      throw cannot(verb, path, e);
    }
  }

  static IOException noSpace(long needed, long usable) {
    return new IOException(NO_SPACE + " (" + needed + " bytes needed, " + usable + " free)");
  }

  private static String explain(IOException cause) {
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof AccessDeniedException) {
      return "permission denied for " + message + "; check its owner, group and mode";
    } else if (cause instanceof NoSuchFileException) {
      return message + " does not exist";
    } else if (cause instanceof FileAlreadyExistsException) {
      return "the file " + message + " is in the way";
    } else if (cause instanceof FileSystemException failure && failure.getReason() != null) {
      message = failure.getReason();
    }
    return message.startsWith(NO_SPACE)
        ? message + "; the disk is full, so free some space or use another file system"
        : message;
  }
}
