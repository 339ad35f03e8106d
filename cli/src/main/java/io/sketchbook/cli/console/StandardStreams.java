package io.sketchbook.cli.console;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The standard streams of this process, of which those that the caller closed stay closed. The JVM
 * gives their numbers to the first files that it opens, which would else pass for input or output.
 */
public final class StandardStreams {
  private static final Path DESCRIPTORS = Path.of("/dev/fd");
  private static final Path INPUT = DESCRIPTORS.resolve("0");
  private static final Path OUTPUT = DESCRIPTORS.resolve("1");
  private static final Path ERROR = DESCRIPTORS.resolve("2");
  private static final Path MODULES = Path.of(System.getProperty("java.home"), "lib", "modules");

  private StandardStreams() {}

  static InputStream in() {
    if (!isClosed(INPUT)) {
      return BlockingStreams.in();
    }
    return new InputStream() {
      @Override
      public int read() throws IOException {
        throw new IOException("it is closed; name a file, or redirect the input");
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        return read();
      }
    };
  }

  /**
   * Says whether standard output was closed. If input was too, the JVM may have put /dev/null in
   * its place.
   */
  static boolean isOutputClosed() {
    return isClosed(OUTPUT) || (isSame(INPUT, MODULES) && isSame(OUTPUT, Path.of("/dev/null")));
  }

  static OutputStream closedOutput() {
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        throw new IOException("it is closed; redirect it, if only to /dev/null");
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        write(0);
      }
    };
  }

  static OutputStream err() {
    return isClosed(ERROR)
        ? OutputStream.nullOutputStream()
        : new FileOutputStream(FileDescriptor.err);
  }

  /** Refuses a path that is another name for a closed stream, such as /dev/stdin. */
  public static void requireOpen(Path file) {
    if ((file.startsWith("/dev") || file.startsWith("/proc")) && isOfTheJvm(file)) {
      throw new IllegalArgumentException("cannot use " + file + ": that stream is closed");
    }
  }

  private static boolean isClosed(Path stream) {
    return Files.exists(stream) ? isOfTheJvm(stream) : Files.isDirectory(DESCRIPTORS);
  }

  private static boolean isOfTheJvm(Path file) {
    return Files.isRegularFile(file)
        && (isSame(file, MODULES)
            || Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .anyMatch(jar -> isSame(file, Path.of(jar))));
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException missing) {
      return false;
    }
  }
}
