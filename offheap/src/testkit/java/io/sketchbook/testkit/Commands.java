package io.sketchbook.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the programs of the system that tests set their scene with. */
public final class Commands {
  private Commands() {}

  public static void run(List<String> command) throws IOException {
    Optional<String> failure = failureOf(command);
    if (failure.isPresent()) {
      throw new AssertionError(failure.get());
    }
  }

  /** Skips the test if the command fails, except for root in CI, where every test must run. */
  public static void runOrSkip(List<String> command) throws IOException {
    Optional<String> failure = failureOf(command);
    if (failure.isPresent()) {
      if (System.getenv("CI") != null && "root".equals(System.getProperty("user.name"))) {
        throw new AssertionError(failure.get());
      }
      abort(failure.get());
    }
  }

  /** Goes through env, so that a missing program is a failure like any other. */
  private static Optional<String> failureOf(List<String> command) throws IOException {
    List<String> line = new ArrayList<>(command);
    line.add(0, "env");
    Process process = new ProcessBuilder(line).redirectErrorStream(true).start().onExit().join();
    return process.exitValue() == 0
        ? Optional.empty()
        : Optional.of(
            "cannot run "
                + String.join(" ", command)
                + ": "
                + new String(process.getInputStream().readAllBytes(), UTF_8));
  }
}
