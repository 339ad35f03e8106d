package io.sketchbook.offheap;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The choice of a mapping, in JVMs that have only the flags which each test gives them. */
@Tag("slow")
class MappingTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"buffer", "chronicle"})
  void buffersCanBeChosenOnAnyJdk(String name) throws Exception {
    try (ChildJvm child = start(List.of("-Dsketchbook.mapping=" + name))) {
      assertThat(child.finish()).containsExactly("BufferWords 42");
    }
  }

  @Test
  void noJdkNeedsAFlagOrPrintsAWarning() throws Exception {
    try (ChildJvm child = start(List.of())) {
      assertThat(child.finish())
          .containsExactly(Runtime.version().feature() < 22 ? "BufferWords 42" : "ForeignWords 42");
      assertThat(child.errors()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("io.sketchbook.testkit.ChildJvm#mappings")
  void aJvmLoadsOneSubclassOfWords(List<String> mapping) throws Exception {
    List<String> flags = new ArrayList<>(mapping);
    flags.add("-Xlog:class+load");
    try (ChildJvm child = start(flags)) {
      assertThat(child.finish())
          .filteredOn(line -> line.matches(".*\\.offheap\\.\\w+Words source:.*"))
          .hasSize(1);
    }
  }

  @Test
  @EnabledForJreRange(minVersion = 22)
  void buffersAreUsedIfPackagingDroppedTheClassesForJava22() throws Exception {
    try (ChildJvm child = start(classPathWithoutVersionedClasses())) {
      assertThat(child.finish()).containsExactly("BufferWords 42");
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
        .contains("'mmap'", "buffer or foreign");
  }

  private List<String> classPathWithoutVersionedClasses() throws Exception {
    Path classes = Path.of(Words.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path stripped = Files.createDirectory(directory.resolve("classes"));
    Commands.run(List.of("cp", "-R", classes.resolve("io").toString(), stripped.toString()));
    String classPath = System.getProperty("java.class.path");
    return List.of("-cp", classPath.replace(classes.toString(), stripped.toString()));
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
      try (WordFile file = WordFile.open(Path.of(args[0]), true);
          Words words = file.map(0, 8)) {
        words.compareAndSet(0, 0, 42);
        System.out.println(words.getClass().getSimpleName() + " " + words.getVolatile(0));
      } catch (IllegalStateException e) {
        System.out.println(e.getMessage());
      }
    }
  }
}
