package io.sketchbook.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.testkit.Step;

/**
 * The methods at whose entry tests halt or kill a run. A debugger knows them only by name, so each
 * is looked up by reflection, and one that has been renamed fails every test that uses this class.
 */
public final class KillPoints {
  /** A {@code dedupe} run is about to open its journal. */
  public static final Step OPENING_JOURNAL =
      entryTo("io.sketchbook.cli.dedupe.OwedLines", "<init>");

  /** A run has marked its output file, and is about to write records to it. */
  public static final Step APPENDING_TO_FILE =
      entryTo("io.sketchbook.cli.output.FileSink", "append");

  /** A run has done its work, and is about to close the store. */
  public static final Step CLOSING_STORE = entryTo("io.sketchbook.SketchStore", "close");

  /** A run has closed the store, and is about to end. */
  public static final Step EXITING = entryTo("java.lang.System", "exit");

  private KillPoints() {}

  private static Step entryTo(String className, String method) {
    try {
      Class<?> type = Class.forName(className);
      if (!method.equals("<init>")) {
        assertThat(type).hasDeclaredMethods(method);
      }
    } catch (ClassNotFoundException e) {
      throw new AssertionError("a kill point names the missing class " + className, e);
    }
    return Step.entryTo(className, method);
  }
}
