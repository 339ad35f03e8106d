package io.sketchbook.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SketchNamesTest extends StoreFixture {
  private static final List<String> NAMES =
      List.of(
          "visitors:2025-08-19",
          "방문자",
          "a/b",
          "a",
          "A",
          "a%2fb",
          "a+b",
          "a b",
          ".",
          "..",
          "../escape",
          "/root",
          "a\\b",
          ".lock",
          ".drafts",
          "a.sketch",
          "-rf",
          "\0",
          "\n",
          "\u00e9",
          "e\u0301",
          "😀",
          "x".repeat(240),
          "x".repeat(241),
          "x".repeat(240) + "..",
          "x".repeat(240) + ".more/x",
          "X".repeat(512),
          "한".repeat(170));

  @Test
  void noNameEscapesOrCollides() throws IOException {
    NAMES.forEach(name -> store.bloom(name, 100, 1e-9).add(name));
    reopenStore();
    assertThat(store.names()).isEqualTo(NAMES.stream().sorted().toList());
    for (String name : NAMES) {
      assertThat(NAMES.stream().filter(store.open(name, BloomFilter.class)::mightContain))
          .containsExactly(name);
    }
    assertThat(filesIn(scratch)).hasSameSizeAs(NAMES).allMatch(file -> file.startsWith(directory));

    assertThat(NAMES).allMatch(store::delete);
    assertThat(directory.toFile().list((in, name) -> !name.equals(".overlay")))
        .containsExactlyInAnyOrder(".lock", ".drafts");
  }

  @ParameterizedTest
  @CsvSource({
    "a, 0, from 1 to 512",
    "a, 513, is 513",
    "한, 171, is 513",
    "\ud800, 1, unpaired surrogate"
  })
  void anImpossibleNameIsRefused(String unit, int count, String cause) throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.bloom(unit.repeat(count), 100, 0.01))
        .withMessageContaining(cause);
    assertThat(filesIn(directory)).isEmpty();
  }

  @Test
  void listingFiltersByPrefixAndSkipsStrangers() throws IOException {
    List.of("day:2", "day:1", "week:1").forEach(name -> store.bloom(name, 100, 0.01));
    for (String stranger :
        List.of("README", "Upper.sketch", "%zz.sketch", "%61.sketch", ".sketch", "notes.more")) {
      Files.createFile(directory.resolve(stranger));
    }
    assertThat(store.names()).containsExactly("day:1", "day:2", "week:1");
    assertThat(store.names("day:")).containsExactly("day:1", "day:2");
  }

  @Test
  void namesAndKeysMeanTheSameUnderAnotherLocaleAndCharset() throws Exception {
    store.bloom("방문자 I", 100, 1e-9).add("홍길동");
    List<String> flags = new ArrayList<>(ChildJvm.mapping(0));
    flags.addAll(List.of("-Dfile.encoding=ISO-8859-1", "-Duser.language=tr", "-Xmx64m"));
    try (ChildJvm child =
        ChildJvm.start(Map.of("LC_ALL", "C"), flags, Foreigner.class, directory)) {
      assertThat(child.finish()).containsExactly("true true false");
      assertThat(child.errors()).doesNotContain("Exception");
    }
  }

  static final class Foreigner {
    public static void main(String[] args) {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        BloomFilter filter = store.open("방문자 I", BloomFilter.class);
        System.out.println(
            store.names().equals(List.of("방문자 I"))
                + " "
                + filter.mightContain("홍길동")
                + " "
                + filter.mightContain("???"));
      }
    }
  }
}
