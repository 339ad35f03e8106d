package io.sketchbook.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

/** The choice of a mapping, in JVMs that have only the flags which each test gives them. */
class MappingTest {
  private static final String CHRONICLE = "-Dsketchbook.mapping=chronicle";

  @TempDir Path directory;

  @Test
  void theErrorListsExactlyTheMissingFlagsAndTheyThenWork() throws Exception {
    List<String> listed = flagsAskedFor(List.of(CHRONICLE));
    assertThat(listed)
        .containsExactly(
            "--add-opens",
            "java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens",
            "java.base/sun.nio.ch=ALL-UNNAMED");

    List<String> flags = new ArrayList<>(List.of(CHRONICLE));
    flags.addAll(listed.subList(0, 2));
    assertThat(flagsAskedFor(flags)).isEqualTo(listed.subList(2, 4));

    flags.addAll(listed.subList(2, 4));
    try (ChildJvm child = start(flags)) {
      assertThat(child.finish()).containsExactly("ChronicleWords 42");
      if (Runtime.version().feature() < 22) {
        assertThat(child.errors()).isEmpty();
      }
    }
  }

  @Test
  @EnabledForJreRange(minVersion = 22)
  void newJdksNeedNoFlagAndPrintNoWarning() throws Exception {
    try (ChildJvm child = start(List.of())) {
      assertThat(child.finish()).containsExactly("ForeignWords 42");
      assertThat(child.errors()).isEmpty();
    }
  }

  @Test
  @EnabledForJreRange(maxVersion = 21)
  void oldJdksRefuseTheForeignMapping() throws Exception {
    assertThat(refusal(List.of("-Dsketchbook.mapping=foreign"))).contains("Java 22 or later");
  }

  @Test
  void anUnknownMappingIsRefusedWithTheChoices() throws Exception {
    assertThat(refusal(List.of("-Dsketchbook.mapping=mmap")))
        .contains("'mmap'", "chronicle or foreign");
  }

  private List<String> flagsAskedFor(List<String> flags) throws Exception {
    String message = refusal(flags);
    return List.of(message.substring(message.indexOf("--")).split(" ", -1));
  }

  private String refusal(List<String> flags) throws Exception {
    try (ChildJvm child = start(flags)) {
      List<String> lines = child.finish();
      assertThat(child.errors()).isEmpty();
      assertThat(lines).hasSize(1);
      return lines.get(0);
    }
  }

  private ChildJvm start(List<String> flags) throws IOException {
    return ChildJvm.start(flags, User.class, Files.write(directory.resolve("words"), new byte[8]));
  }

  static final class User {
    public static void main(String[] args) throws IOException {
      try (WordFile file = WordFile.open(Path.of(args[0]), true)) {
        file.mapBriefly(0, 8, words -> words.compareAndSet(0, 0, 42));
        file.mapBriefly(
            0,
            8,
            words ->
                System.out.println(words.getClass().getSimpleName() + " " + words.getVolatile(0)));
      } catch (IllegalStateException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
