package io.sketchbook.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that kill a child at each step prove nothing unless the debugger sees every step. */
@Tag("slow")
class DebuggerTest {
  private static final Step MAIN = Step.entryTo(Renamer.class.getName(), "main");

  @TempDir Path directory;

  @Test
  void countsEachChangeOfTheFileSystem() throws Exception {
    try (Debugger debugger = Debugger.start(Renamer.class, directory)) {
      debugger.runTo(MAIN, 1);
      assertThat(debugger.count(Step.FILE_CHANGE)).isEqualTo(5);
    }
  }

  @Test
  void haltsAChildJustBeforeAStepAndResumesIt() throws Exception {
    try (Debugger debugger = Debugger.start(Renamer.class, directory)) {
      debugger.runTo(MAIN, 1);
      debugger.runTo(Step.FILE_CHANGE, 3);
      assertThat(directory.toFile().list()).containsExactly("draft");
      debugger.resume();
      debugger.child().finish();
      assertThat(directory.toFile().list()).containsExactly("link");
    }
  }

  static final class Renamer {
    public static void main(String[] args) throws IOException {
      Path draft = Files.write(Path.of(args[0], "draft"), new byte[1]);
      Path whole = Files.move(draft, draft.resolveSibling("whole"));
      Files.createLink(whole.resolveSibling("link"), whole);
      Files.delete(whole);
    }
  }
}
