package io.sketchbook.testkit;

import java.util.List;
import java.util.stream.Stream;

/** The moments at which a {@link Debugger} can halt a child: the entries into certain methods. */
public record Step(List<Site> sites) {
  /** An atomic update of a mapped word. */
  public static final Step ATOMIC_UPDATE =
      entryTo("io.sketchbook.offheap.*", "compareAndSet", "getAndAdd");

  /** Any write to a mapped word. */
  public static final Step WORD_WRITE =
      ATOMIC_UPDATE.or(entryTo("io.sketchbook.offheap.*", "setPlain"));

  /** A call that can create, write, rename or remove a file. */
  public static final Step FILE_CHANGE =
      entryTo(
              "sun.nio.fs.UnixNativeDispatcher",
              "open",
              "link",
              "rename",
              "unlink",
              "mkdir",
              "rmdir")
          .or(entryTo("sun.nio.ch.FileChannelImpl", "write", "truncate", "transferTo"))
          .or(entryTo("java.io.RandomAccessFile", "write", "setLength"));

  /** A call that waits for the disk. */
  public static final Step SYNC =
      entryTo("sun.nio.ch.FileChannelImpl", "force")
          .or(entryTo("java.nio.MappedMemoryUtils", "force"));

  /** A method with all its overloads, in the classes that fit a pattern. */
  public record Site(String classPattern, String method) {
    boolean isIn(String className) {
      if (classPattern.startsWith("*")) {
        return className.endsWith(classPattern.substring(1));
      }
      return classPattern.endsWith("*")
          ? className.startsWith(classPattern.substring(0, classPattern.length() - 1))
          : className.equals(classPattern);
    }
  }

  /** The pattern is a class's full name, which may either begin or end with {@code *}. */
  public static Step entryTo(String classPattern, String... methods) {
    return new Step(Stream.of(methods).map(method -> new Site(classPattern, method)).toList());
  }

  public Step or(Step other) {
    return new Step(Stream.concat(sites.stream(), other.sites.stream()).toList());
  }
}
