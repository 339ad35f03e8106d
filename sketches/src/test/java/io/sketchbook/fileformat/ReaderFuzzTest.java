package io.sketchbook.fileformat;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.support.Specimen;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.agrona.IoUtil;

/** Runs {@link ReaderFuzzTarget} in a JVM with a heap of 64 MiB. */
@Tag("slow")
class ReaderFuzzTest {
  private static Path directory;
  private static ChildJvm target;

  @BeforeContainer
  static void createDirectory() throws IOException {
    directory = Files.createTempDirectory("fuzz");
  }

  @AfterContainer
  static void cleanUp() throws IOException {
    endTarget();
    IoUtil.delete(directory.toFile(), false);
  }

  @Property(tries = 500, seed = "1", shrinking = ShrinkingMode.OFF)
  @StatisticsReport(onFailureOnly = true)
  void anyBytesGiveAWorkingSketchOrAFormatError(@ForAll("recipes") String recipe)
      throws IOException {
    String outcome = outcomeOf(recipe);
    Specimen specimen = new Mutant(HexFormat.of().parseHex(recipe)).specimen;
    Statistics.collect(specimen, outcome);
    Statistics.coverage(
        coverage -> {
          for (Specimen each : Specimen.values()) {
            coverage.check(each, ReaderFuzzTarget.WORKS).count(count -> count > 0);
            coverage.check(each, ReaderFuzzTarget.REFUSED).count(count -> count > 0);
          }
        });
  }

  @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void aFlippedBitInALinkGivesAtWorstAFormatError(@ForAll Random random) throws IOException {
    byte[] recipe =
        Mutant.recipeForLink(random.nextInt(), random.nextInt(64), random.nextBoolean());
    assertThat(outcomeOf(HexFormat.of().formatHex(recipe)))
        .isIn(ReaderFuzzTarget.WORKS, ReaderFuzzTarget.REFUSED);
  }

  /** The clock and builder words have no check, so the set must work with any value. */
  @Example
  @Tag("stress")
  void aSetWorksWhateverItsClockAndBuilderWordsSay() throws IOException {
    long building = System.currentTimeMillis() << 10;
    for (int offset : new int[] {256, 264, 272, 320}) {
      for (long value : new long[] {0, 1, -1, 1L << 50, 1L << 53, building, Long.MIN_VALUE}) {
        assertThat(outcomeOfSetWord(offset, value)).isEqualTo(ReaderFuzzTarget.WORKS);
      }
    }
  }

  @Example
  void aSlidingSketchWorksWhateverItsClockWordsSay() throws IOException {
    for (Specimen specimen : List.of(Specimen.SLIDING_HLL, Specimen.SLIDING_TOP_K)) {
      for (int offset : new int[] {256, 264, 272}) {
        for (long value : new long[] {0, 1, -1, 1L << 50, Long.MIN_VALUE}) {
          byte[] recipe = Mutant.recipeForSetWord(specimen, offset, value);
          assertThat(outcomeOf(HexFormat.of().formatHex(recipe))).isEqualTo(ReaderFuzzTarget.WORKS);
        }
      }
    }
  }

  @Example
  void aSetThatNamesAMissingSuccessorIsRefused() throws IOException {
    assertThat(outcomeOfSetWord(192, 7)).isEqualTo(ReaderFuzzTarget.REFUSED);
  }

  @Example
  void aSizeHintFarAboveItsTableDoesNotBlowASetUp() throws IOException {
    assertThat(outcomeOfSetWord(32, 1 << 23)).isEqualTo(ReaderFuzzTarget.WORKS);
  }

  /** Recipes that longer runs found faults with. */
  @Example
  void pastFindsStayMended() throws IOException {
    // A scalable filter whose rate no stage can meet.
    assertThat(outcomeOf("02fe01fa93b213fc1a85daf1d20bad6618d72145dd77d2d4"))
        .isEqualTo(ReaderFuzzTarget.WORKS);
  }

  @Provide
  Arbitrary<String> recipes() {
    return Arbitraries.integers()
        .between(1, 2)
        .flatMap(
            edits ->
                Arbitraries.bytes()
                    .withDistribution(RandomDistribution.uniform())
                    .withoutEdgeCases()
                    .array(byte[].class)
                    .ofSize(2 + edits * Mutant.EDIT_BYTES))
        .map(HexFormat.of()::formatHex);
  }

  private static String outcomeOfSetWord(int offset, long value) throws IOException {
    byte[] recipe = Mutant.recipeForSetWord(Specimen.EXPIRING_FINGERPRINT_SET, offset, value);
    return outcomeOf(HexFormat.of().formatHex(recipe));
  }

  private static String outcomeOf(String recipe) throws IOException {
    if (target == null || !target.process().isAlive()) {
      endTarget();
      List<String> flags = new ArrayList<>(ChildJvm.mapping(0));
      flags.addAll(List.of("-Xmx64m", "-XX:TieredStopAtLevel=1"));
      target = ChildJvm.start(flags, ReaderFuzzTarget.class, directory);
    }
    target.send(recipe);
    return target.readLine();
  }

  private static void endTarget() throws IOException {
    if (target != null) {
      target.close();
    }
  }
}
