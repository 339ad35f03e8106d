package io.sketchbook.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.contract.Protocol.Stretch;
import io.sketchbook.internal.file.SketchNames;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Kills a real process in the middle of a {@link Protocol}, and lets this one go on. A step is a
 * write to a mapped word or a call that can change the file system, whichever method makes it.
 */
@Tag("slow")
class KillAtEachStepTest {
  private static final Step ANY = Step.WORD_WRITE.or(Step.FILE_CHANGE);

  @TempDir Path scratch;

  @ParameterizedTest
  @CsvSource({
    "CLAIM, 2",
    "GROWTH, 12",
    "ROTATION, 8",
    "REPLACE, 6",
    "RING_CHANGE, 6",
    "MERGE_INTO_A_COPY, 9",
    "INSERT_OF_A_ROW, 12"
  })
  void aKillAfterASampleStepLosesNothing(Protocol protocol, int steps) throws Exception {
    assertThat(killAfter(steps, protocol, Stretch.WHOLE))
        .as("the kill came before the end")
        .isTrue();
  }

  /** The first step moves the cursor, so the kill comes before anything links to the block. */
  @Test
  void aKillBetweenAllocatingAndPublishingLosesNothing() throws Exception {
    assertThat(killAfter(1, Protocol.GROUPS, Protocol.GROUPS.stretches().get(2))).isTrue();
  }

  @Tag("stress")
  @ParameterizedTest
  @EnumSource
  void aKillAfterEachStepLosesNothing(Protocol protocol) throws Exception {
    for (Stretch stretch : protocol.stretches()) {
      int kills = 0;
      while (killAfter(kills * stretch.stepsBetweenKills(), protocol, stretch)) {
        kills++;
      }
      System.out.printf("%s: killed before and after each of %d steps%n", protocol, kills);
      assertThat(kills).isGreaterThan(2);
    }
  }

  /** Says whether the victim had more steps to take. */
  private boolean killAfter(int steps, Protocol protocol, Stretch stretch) throws Exception {
    Path directory = Files.createTempDirectory(scratch, "after-" + steps).resolve("store");
    try (SketchStore store = Specimen.timeless(directory).open()) {
      Protocol.Survivor survivor = protocol.prepare(store);
      try (Debugger victim = Debugger.start(Victim.class, protocol, directory)) {
        victim.runTo(stretch.begin(), stretch.nth());
        boolean cutShort = victim.runTo(ANY, steps + 1, stretch.end());
        victim.child().kill();
        assertThat(victim.child().errors()).doesNotContain("Exception");
        survivor.goOn(victim.child().process().inputReader(UTF_8).lines().toList());
        assertSound(directory);
        return cutShort;
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "%s, killed after %d steps of %s: %s".formatted(protocol, steps, stretch, e), e);
    }
  }

  /** The next store to open finds whole sketches that raise no alarm, and no other file. */
  private static void assertSound(Path directory) throws IOException {
    try (SketchStore store = Specimen.timeless(directory).open()) {
      Path root = store.directory();
      List<String> names = store.names();
      names.forEach(store::verify);
      assertThat(names).noneMatch(name -> store.open(name, Sketch.class).mayHaveLostAdds());
      assertThat(StoreFixture.filesIn(root))
          .filteredOn(file -> !file.startsWith(root.resolve(".rebuilds"))) // They stay for a day.
          .hasSameElementsAs(names.stream().map(SketchNames::toPath).map(root::resolve).toList());
    }
  }

  static final class Victim {
    public static void main(String[] args) throws IOException {
      SketchStore store = Specimen.timeless(Path.of(args[1])).open();
      begin(Protocol.valueOf(args[0]).victim(store));
      end();
    }

    private static void begin(Protocol.Call call) throws IOException {
      call.run();
    }

    private static void end() throws IOException {
      ChildJvm.receive();
    }
  }
}
