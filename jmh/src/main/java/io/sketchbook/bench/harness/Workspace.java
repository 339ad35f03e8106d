package io.sketchbook.bench.harness;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/** Where the benchmarks keep their files. Mapped sketches are timed on this file system. */
public final class Workspace {
  static final String PROPERTY = "sketchbook.bench.directory";
  static final Path ROOT = Path.of(System.getProperty(PROPERTY, "target/benchmark"));
  private static final Path SCRATCH = ROOT.resolve("scratch");

  private static final DateTimeFormatter RUN_NAME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss.SSS").withZone(ZoneOffset.UTC);

  private Workspace() {}

  /** Returns the place for a fixture's files, which later runs can use again. */
  public static Path cache(String name) {
    return ROOT.resolve("cache").resolve(name);
  }

  /** Makes a directory that lasts no longer than the run. */
  public static Path newScratchDirectory() throws IOException {
    return Files.createTempDirectory(Files.createDirectories(SCRATCH), null);
  }

  public static Path newRunDirectory() throws IOException {
    return Files.createDirectories(ROOT.resolve("runs").resolve(RUN_NAME.format(Instant.now())));
  }

  public static synchronized void clearScratch() throws IOException {
    delete(SCRATCH);
  }

  public static void delete(Path directory) throws IOException {
    if (Files.exists(directory)) {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
