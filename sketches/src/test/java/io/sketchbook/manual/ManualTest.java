package io.sketchbook.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.sketchbook.SketchStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Keeps the manual true. A Java block is an excerpt of the file that a comment before it names, a
 * whole class, or statements that may use {@code store} and {@code dir}, which are run.
 */
@Tag("slow")
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK =
      Pattern.compile("(?:<!-- from (\\S+) -->\\s*)?```java\\n(.*?)```", Pattern.DOTALL);
  private static final Pattern CLASS = Pattern.compile("(?m)^public (?:final )?class (\\w+)");
  private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]*))?\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
  private static final Pattern CLASS_NAME = Pattern.compile("`([A-Z][a-z]\\w*)[.`]");
  private static final String SNIPPET =
      """
      import io.sketchbook.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      %s
      public class Snippet {
        public static void run(SketchStore store, Path dir) throws Exception {
      %s
        }
      }
      """;

  @TempDir Path temporary;

  @TestFactory
  List<DynamicTest> everyJavaBlockIsTrue() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult block : matches(BLOCK, page)) {
        String name = page.getFileName() + "-" + block.start();
        tests.add(dynamicTest(name, () -> check(name, block.group(1), block.group(2))));
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    assertThat(matches(LINK, ROOT.resolve("README.md"))).anyMatch(link -> link.group(2) != null);
    for (Path page : pages()) {
      for (MatchResult link : matches(LINK, page)) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("a link of %s", page).exists();
        if (link.group(2) != null) {
          assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
        }
      }
    }
  }

  @Test
  void theClassesThatContributorsAreSentToExist() throws IOException {
    List<String> files = new ArrayList<>();
    for (String module : List.of("offheap", "format", "sketches", "cli")) {
      try (Stream<Path> sources = Files.walk(ROOT.resolve(module).resolve("src"))) {
        sources.forEach(source -> files.add(source.getFileName().toString()));
      }
    }
    for (String page : List.of("docs/architecture.md", "docs/stress.md")) {
      assertThat(matches(CLASS_NAME, ROOT.resolve(page)))
          .map(name -> name.group(1) + ".java")
          .isNotEmpty()
          .filteredOn(file -> !files.contains(file))
          .as("missing classes of %s", page)
          .isEmpty();
    }
  }

  /** Returns the anchors that GitHub gives to the headings of a page. */
  private static List<String> anchors(Path page) throws IOException {
    return matches(HEADING, page).stream()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static List<MatchResult> matches(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().toList();
  }

  private void check(String name, String source, String code) throws Exception {
    Path dir = Files.createDirectory(temporary.resolve(name));
    var wholeClass = CLASS.matcher(code);
    if (source != null) {
      assertThat(unindented(Files.readString(ROOT.resolve(source)))).contains(unindented(code));
    } else if (wholeClass.find()) {
      compile(dir, wholeClass.group(1), code);
    } else {
      compile(dir, "Snippet", SNIPPET.formatted(lines(code, true), lines(code, false)));
      try (var loader = new URLClassLoader(new URL[] {dir.toUri().toURL()});
          var store = SketchStore.open(dir.resolve("store"))) {
        loader.setDefaultAssertionStatus(true);
        loader
            .loadClass("Snippet")
            .getMethod("run", SketchStore.class, Path.class)
            .invoke(null, store, dir);
      }
    }
  }

  private static void compile(Path dir, String className, String code) throws IOException {
    String file = Files.writeString(dir.resolve(className + ".java"), code).toString();
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, "-proc:none", "-encoding", "UTF-8", "-cp", classPath, file);
    assertThat(status).as("%s", messages).isZero();
  }

  private static String lines(String code, boolean imports) {
    return code.lines()
        .filter(line -> line.startsWith("import ") == imports)
        .collect(joining("\n"));
  }

  private static String unindented(String code) {
    return code.lines().map(String::strip).collect(joining("\n"));
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of("README.md", "CHANGELOG.md").map(ROOT::resolve), docs.sorted())
          .filter(page -> page.toString().endsWith(".md"))
          .toList();
    }
  }
}
