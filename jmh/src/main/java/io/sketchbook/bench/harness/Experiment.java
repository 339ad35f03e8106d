package io.sketchbook.bench.harness;

import java.io.IOException;

/**
 * A plain timed program, for what does not fit JMH. It runs in the harness's JVM after the trials,
 * and its scratch directories are deleted when it ends.
 */
public record Experiment(String name, Program program) {
  /** Returns a section of the report. */
  @FunctionalInterface
  public interface Program {
    String run(Lab lab) throws IOException, InterruptedException;
  }

  public String run(Lab lab) throws IOException, InterruptedException {
    System.err.println("Running " + this);
    try {
      return program.run(lab);
    } finally {
      Workspace.clearScratch();
    }
  }

  @Override
  public String toString() {
    return "Experiment." + name;
  }
}
