package io.sketchbook.spark;

import io.sketchbook.SketchFullException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;

/** Runs the jobs of a build, cleans up after them, and reports as the Java API would. */
final class Jobs {
  interface Work {
    void run(Shuffles shuffles) throws IOException, SparkException;
  }

  private Jobs() {}

  static void run(String goal, Work work) {
    try (Shuffles shuffles = new Shuffles()) {
      work.run(shuffles);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot build " + goal + ": " + e.getMessage(), e);
    } catch (SparkException e) {
      SketchFullException full = ExceptionUtils.throwableOfType(e, SketchFullException.class);
      // Otherwise as it is, and undeclared, as Spark's own methods throw it.
      throw full != null ? full : ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }
}
