package io.sketchbook.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Archives the classes that a rehearsal loads, so that later child JVMs start sooner. A rehearsal
 * is a main class that takes an empty directory, and does a little of what those children will do.
 */
public final class ClassArchive {
  /** The rehearsal that the module's pom names, if any. */
  private static final String REHEARSAL = System.getProperty("sketchbook.test.rehearsal", "");

  /** A run of a few tests starts too few children to repay the rehearsal. */
  private static final int CHILDREN_WITHOUT = 8;

  private static int children;
  private static List<String> moduleFlags = List.of();

  private ClassArchive() {}

  /** Runs a rehearsal with these flags, and returns the flags that use its archive. */
  public static List<String> create(List<String> flags, Class<?> rehearsal, Path parent)
      throws IOException {
    Path directory = Files.createDirectory(parent.resolve("classes-" + System.nanoTime()));
    Path archive = directory.resolve("classes.jsa");
    // The JVM would report on standard output whatever it cannot archive or use.
    List<String> common = List.of("-cp", classPathOfJars(directory), "-Xlog:disable");
    List<String> dumping = new ArrayList<>(flags);
    dumping.addAll(common);
    dumping.add("-XX:ArchiveClassesAtExit=" + archive);
    Path stage = Files.createDirectory(directory.resolve("stage"));
    try (ChildJvm child = ChildJvm.start(dumping, rehearsal, stage)) {
      child.finish();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    assertThat(archive).exists();
    List<String> using = new ArrayList<>(common);
    using.add("-XX:SharedArchiveFile=" + archive);
    return using;
  }

  /** Returns the flags of the module's archive, which is made once enough children have asked. */
  static synchronized List<String> flagsForNextChild() throws IOException {
    if (!REHEARSAL.isEmpty() && children++ == CHILDREN_WITHOUT) {
      Path parent =
          Path.of("target/class-archive-" + System.getProperty("sketchbook.test.fork"))
              .toAbsolutePath();
      Commands.run(List.of("rm", "-rf", parent.toString()));
      try {
        moduleFlags =
            create(ChildJvm.mapping(0), Class.forName(REHEARSAL), Files.createDirectory(parent));
      } catch (ClassNotFoundException e) {
        throw new AssertionError(e);
      }
    }
    return moduleFlags;
  }

  /** The JVM archives no classes from directories. */
  private static String classPathOfJars(Path directory) {
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entry.endsWith(".jar")) {
        jars.add(entry);
      } else if (!entry.isEmpty()) {
        String jar = directory.resolve(jars.size() + ".jar").toString();
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        assertThat(tool.run(System.out, System.err, "c0Mf", jar, "-C", entry, ".")).isZero();
        jars.add(jar);
      }
    }
    return String.join(File.pathSeparator, jars);
  }
}
