package io.sketchbook.fileformat;

import static io.sketchbook.support.Specimen.NAME;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.Internals;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.Verification;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.Specimen;
import io.sketchbook.testkit.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A failure here means that files which users already have would be misread. */
class GoldenFilesTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*FINGERPRINT_SET|KEYED_HLL|SLIDING.*")
  void aGoldenFileOpensHoldsItsKeysAndTakesMore(Specimen specimen) throws IOException {
    opensHoldsItsKeysAndTakesMore(1, specimen);
  }

  @ParameterizedTest
  @EnumSource
  void aGoldenFileOfFormat2DoesTooAndIsUnchanged(Specimen specimen) throws Exception {
    String file = Golden.nameOf(specimen) + ".sketch";
    assertPinned(2, file, Golden.resource(2, file));
    opensHoldsItsKeysAndTakesMore(2, specimen);
  }

  private void opensHoldsItsKeysAndTakesMore(int version, Specimen specimen) throws IOException {
    Golden.install(version, specimen, directory);
    int adds = specimen.adds(Golden.KEYS);
    try (SketchStore store = Specimen.timeless(directory).open()) {
      Sketch sketch = store.openOrCreate(NAME, specimen.spec(Golden.KEYS));
      assertThat(store.verify(NAME))
          .isEqualTo(new Verification(sketch.spec().kind(), Golden.bytes(specimen).length, false));
      Specimen.assertHolds(sketch, 0, adds);
      Specimen.assertHolds(Specimen.add(sketch, adds, adds + 3L), 0, adds + 3L);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "TOP_K")
  void theSameKeysStillGiveTheSameBytes(Specimen specimen) throws Exception {
    Path built = Golden.build(specimen, directory);
    byte[] golden = Golden.bytes(specimen);
    int version = Golden.firstVersion(specimen);
    assertThat(
            Arrays.mismatch(
                Golden.asFormat1(built), version == 1 ? golden : Golden.asFormat1(golden)))
        .as("the first byte that differs")
        .isEqualTo(-1);
    assertPinned(version, built.getFileName().toString(), golden);
  }

  @Test
  void theGoldenSnapshotRestoresAGrownFilterAndIsWrittenTheSame() throws Exception {
    try (SketchStore store = SketchStore.open(directory)) {
      store.restore(NAME, new ByteArrayInputStream(Golden.resource(Golden.SNAPSHOT)));
      ScalableBloomFilter filter = store.open(NAME, ScalableBloomFilter.class);
      assertThat(filter.stages()).isEqualTo(2);
      Specimen.assertHolds(filter, 0, Golden.KEYS);
      assertPinned(1, Golden.SNAPSHOT, Snapshots.of(store, NAME));
    }
  }

  /** Which of the weaker keys hold a slot, and at what level, is up to the writer. */
  @Test
  void theSameKeysStillGiveATopKTheSameCountersAndTopKeys() throws Exception {
    Specimen specimen = Specimen.TOP_K;
    Path built = Golden.build(specimen, directory);
    Golden.install(specimen, directory);
    int from = Header.LENGTH;
    int to = (int) Internals.layoutOf((TopKSpec) specimen.spec(Golden.KEYS)).slotsOffset();
    assertThat(ByteBuffer.wrap(Files.readAllBytes(built), from, to - from))
        .isEqualTo(ByteBuffer.wrap(Golden.bytes(specimen), from, to - from));
    try (SketchStore store = SketchStore.openReadOnly(directory)) {
      assertThat(store.open(Golden.nameOf(specimen), TopK.class).top())
          .isEqualTo(store.open(NAME, TopK.class).top());
    }
    assertPinned(1, built.getFileName().toString(), Golden.bytes(specimen));
  }

  @Tag("slow")
  @Test
  void everyKindAnswersAlikeUnderAnotherLocaleAndCharset() throws Exception {
    List<String> flags = new ArrayList<>(ChildJvm.mapping(1));
    flags.addAll(List.of("-Dfile.encoding=ISO-8859-1", "-Duser.language=tr"));
    try (ChildJvm child =
        ChildJvm.start(Map.of("LC_ALL", "C"), flags, Answerer.class, directory.resolve("there"))) {
      assertThat(child.finish()).isEqualTo(Answerer.digests(directory.resolve("here")));
    }
  }

  static void assertPinned(int version, String file, byte[] bytes) throws Exception {
    assertThat(new String(Golden.resource(version, "SHA256SUMS"), US_ASCII).lines())
        .contains(sha256(bytes) + "  " + file);
  }

  private static String sha256(byte[] bytes) throws Exception {
    return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
  }

  static final class Answerer {
    public static void main(String[] args) throws Exception {
      digests(Path.of(args[0])).forEach(System.out::println);
    }

    static List<String> digests(Path directory) throws Exception {
      List<String> digests = new ArrayList<>();
      for (Specimen specimen : Specimen.values()) {
        Path own = Golden.install(specimen, directory.resolve(specimen.name())).getParent();
        try (SketchStore store = Specimen.timeless(own).readOnly().open()) {
          String answers = Specimen.answers(store.open(NAME, Sketch.class)).toString();
          digests.add(specimen + " " + sha256(answers.getBytes(UTF_8)));
        }
      }
      return digests;
    }
  }
}
