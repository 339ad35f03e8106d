package io.sketchbook.internal.file;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * What went wrong in a round of work on many files, in which one failure does not stop the rest.
 */
public final class Failures {
  private final Map<Object, RuntimeException> bySubject = new LinkedHashMap<>();

  public void collect(Object subject, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      bySubject.putIfAbsent(subject, e);
    } catch (InternalError e) {
      bySubject.putIfAbsent(
          subject, new IllegalStateException("a sketch's file was cut short while it was open", e));
    }
  }

  public Set<Object> subjects() {
    return bySubject.keySet();
  }

  /** Throws the first failure, if there is one, with the others suppressed. */
  public void throwFirst() {
    RuntimeException first = null;
    for (RuntimeException failure : bySubject.values()) {
      if (first == null) {
        first = failure;
      } else {
        first.addSuppressed(failure);
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** Logs the failures of work that no caller waits for, but for those already reported. */
  public void log(String message, Set<Object> reported) {
    bySubject.forEach(
        (subject, failure) -> {
          if (!reported.contains(subject)) {
            System.getLogger("io.sketchbook.SketchStore")
                .log(System.Logger.Level.ERROR, message, failure);
          }
        });
  }
}
