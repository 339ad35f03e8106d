package io.sketchbook.bench.harness;

import java.io.IOException;

/** Loads the adapters for DataSketches by name, since only a build on Java 25 or later has them. */
public final class DataSketches {
  public static final boolean IS_AVAILABLE = Runtime.version().feature() >= 25;

  private DataSketches() {}

  /** Calls the one constructor of the named subclass, which is in the package of {@code type}. */
  public static <T> T adapter(Class<T> type, String name, Object... arguments) throws IOException {
    try {
      var constructor =
          Class.forName(type.getPackageName() + "." + name).getDeclaredConstructors()[0];
      constructor.setAccessible(true);
      return type.cast(constructor.newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw new IOException("cannot make " + name, e);
    }
  }
}
