package io.sketchbook.spark;

import static java.util.Objects.requireNonNull;

import io.sketchbook.KeyForm;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.SparkFiles;
import org.apache.spark.sql.SparkSession;
import scala.Option;

/**
 * A copy of a sketch among the files of a Spark session, which Spark brings to each executor.
 *
 * <p>The copy is named after its content. So a sketch that has changed is never taken for the old
 * one, and one that has not is sent and mapped only once.
 */
record ShippedSketch(String name, Set<KeyForm> keyForms, String copyName, long bytes)
    implements Serializable {
  private static final String SUFFIX = ".sketch";

  /** The copies that this JVM has mapped. They stay so for as long as Spark keeps their files. */
  private static final Map<String, Mapping> mapped = new HashMap<>();

  private record Mapping(File file, Sketch sketch) {}

  static ShippedSketch ship(SparkSession spark, Sketch sketch) {
    try (Scratch scratch = new Scratch()) {
      scratch.store.copy("copy", sketch);
      Path copy = scratch.store.directory().resolve("copy" + SUFFIX);
      String copyName = "sketchbook-" + digest(copy);
      long bytes = Files.size(copy);
      add(spark, copy, copyName + SUFFIX);
      return new ShippedSketch(sketch.name(), sketch.keyForms(), copyName, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot ship " + sketch + ": " + e.getMessage(), e);
    }
  }

  /** Maps the copy for reading: in a task, or on the driver, where Spark folds local data. */
  Sketch open() {
    synchronized (mapped) {
      // Such files were those of a session or context that has ended.
      mapped.values().removeIf(mapping -> !mapping.file().exists());
      return mapped.computeIfAbsent(copyName, absent -> map()).sketch();
    }
  }

  @Override
  public String toString() {
    return name;
  }

  /**
   * Spark puts a session's files in a folder of their own, which {@code SparkFiles.get} does not
   * know in a task. Any folder's copy will do, once it is whole.
   */
  private Mapping map() {
    File root = new File(SparkFiles.getRootDirectory());
    File file =
        Stream.concat(Stream.of(root), Stream.of(requireNonNull(root.listFiles())))
            .map(folder -> new File(folder, copyName + SUFFIX))
            .filter(candidate -> candidate.length() == bytes)
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "Spark has not sent '"
                            + name
                            + "' here; make its column anew, with the session that runs the query"));
    SketchStore folder = SketchStore.openReadOnly(Path.of(file.getParent()));
    return new Mapping(file, folder.open(copyName, Sketch.class));
  }

  /**
   * Queries are sent the files of their session, and not those of {@code SparkContext.addFile}. The
   * session takes the copy over, unless it has that content already, and passes it to its clones.
   */
  private static synchronized void add(SparkSession spark, Path copy, String fileName) {
    ((org.apache.spark.sql.classic.SparkSession) spark)
        .artifactManager()
        .addArtifact(Path.of("files", fileName), copy, Option.empty(), true);
  }

  private static String digest(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return DigestUtils.sha256Hex(in);
    }
  }
}
