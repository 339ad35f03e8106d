package io.sketchbook.cli.support;

import io.sketchbook.cli.Main;
import io.sketchbook.testkit.ClassArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs {@code dedupe} once, to load the classes for this module's {@link ClassArchive}. */
public final class Rehearsal {
  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path input = Files.writeString(Path.of(args[0], "input"), "a\nb\na\n");
    Main.main(new String[] {"dedupe", "--store", args[0] + "/store", "seen", input.toString()});
  }
}
