package io.sketchbook.spark;

import io.sketchbook.SketchFullException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;

/** Runs the jobs of a build, removes their shuffle files, and throws what the Java API would. */
final class BuildJobs {
  private static final int ATTEMPTS = 5;
  private static final Pattern LOST_ARTIFACT =
      Pattern.compile("Stream '/artifacts/[^']*' was not found");

  /** The jobs of a build. If one of them fails, the work must have changed nothing. */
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
    try {
      outlastOtherSessions(work);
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

  /**
   * A build's jobs are RDD jobs, which Spark sends the jars of every session, shipped sketches
   * among them. Spark deletes a session's jars when it is garbage-collected, as a stream's own
   * session is once the stream ends, and that fails a job whose executors have yet to fetch them. A
   * new job is not sent those jars, so the work starts again.
   */
  private static void outlastOtherSessions(Work work) throws IOException, SparkException {
    for (int attempt = 1; ; attempt++) {
      try (Shuffles shuffles = new Shuffles()) {
        work.run(shuffles);
        return;
      } catch (SparkException e) {
        if (attempt == ATTEMPTS || !LOST_ARTIFACT.matcher(ExceptionUtils.getStackTrace(e)).find()) {
          throw e;
        }
      }
    }
  }
}
