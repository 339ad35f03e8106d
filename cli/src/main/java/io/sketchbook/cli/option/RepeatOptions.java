package io.sketchbook.cli.option;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options {@code --interval} and {@code --count}, of the commands that repeat a report. */
public final class RepeatOptions {
  @Option(
      names = "--interval",
      paramLabel = "TIME",
      converter = Quantities.Time.class,
      description = "The pause between reports. Default: 1s.")
  private @Nullable Duration interval;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "Stop after N reports. Default: never.")
  private @Nullable Long count;

  /** Reads and shows one report. */
  public interface Round {
    void run() throws IOException;
  }

  public boolean isGiven() {
    return interval != null || count != null;
  }

  /** Runs the first round at once, and each later one after a pause. */
  public void repeat(Round round) throws IOException {
    long pauseMillis = requireNonNullElse(interval, Duration.ofSeconds(1)).toMillis();
    long rounds = requireNonNullElse(count, Long.MAX_VALUE);
    if (pauseMillis < 1 || rounds < 1) {
      throw new IllegalArgumentException("--interval and --count must be above 0");
    }
    try {
      for (long done = 0; done < rounds; done++) {
        Thread.sleep(done == 0 ? 0 : pauseMillis);
        round.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
