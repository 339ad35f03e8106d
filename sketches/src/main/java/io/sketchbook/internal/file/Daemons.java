package io.sketchbook.internal.file;

/** Makes the threads of the library. */
public final class Daemons {
  private Daemons() {}

  /** Returns a thread that keeps nothing of its creator alive. */
  public static Thread create(Runnable work, String name) {
    Thread created = new Thread(null, work, name, 0, false);
    created.setContextClassLoader(null);
    created.setDaemon(true);
    return created;
  }
}
