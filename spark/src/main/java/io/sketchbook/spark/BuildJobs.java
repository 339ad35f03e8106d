package io.sketchbook.spark;

import io.sketchbook.SketchFullException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;

/** Runs the jobs of a build, removes their shuffle files, and throws what the Java API would. */
final class BuildJobs {
  interface Work {
    void run(Shuffles shuffles) throws IOException, SparkException;
  }

  private BuildJobs() {}

  /**
   * Runs a build.
   *
   * @param ifFull the cause and the remedy to report if a filter refuses keys. The filter's own
   *     message would name a task's temporary file.
   */
  static void run(String goal, String ifFull, Work work) {
    try (Shuffles shuffles = new Shuffles()) {
      work.run(shuffles);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot build " + goal + ": " + e.getMessage(), e);
    } catch (SparkException | SketchFullException e) {
      SketchFullException full = ExceptionUtils.throwableOfType(e, SketchFullException.class);
      // Any other SparkException is rethrown undeclared, as Spark's own methods throw it.
      throw full != null
          ? new SketchFullException("cannot build " + goal + ": " + ifFull, full)
          : ExceptionUtils.<RuntimeException>asRuntimeException(e);
    }
  }
}
