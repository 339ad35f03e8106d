package io.sketchbook.bench.harness;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One JMH benchmark with one value for each parameter: one time in the report.
 *
 * @param mapping the mapping to use, or null for the JVM's default
 */
public record Trial(
    Class<?> benchmark,
    String operation,
    Map<String, String> parameters,
    @Nullable String mapping,
    @Nullable Fixture fixture) {

  /** Returns the parameter {@code threads}, where the benchmark has one. */
  int threads() {
    return Integer.parseInt(parameters.getOrDefault("threads", "1"));
  }

  @Override
  public String toString() {
    return benchmark.getSimpleName()
        + "."
        + operation
        + parameters.entrySet().stream().map(parameter -> " " + parameter).collect(joining())
        + (mapping == null ? "" : " mapping=" + mapping);
  }
}
