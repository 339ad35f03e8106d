package io.sketchbook.spark;

import io.sketchbook.offheap.LocalFileSystems;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;

/**
 * The directories in which a JVM may keep temporary files.
 *
 * @param spark Spark's local directories, which the user has sized for such files and the cluster
 *     manager empties
 * @param host directories to turn to if no store can be written in any of Spark's
 */
record ScratchPlaces(List<Path> spark, List<Path> host) {
  static ScratchPlaces ofThisJvm() {
    String temporary = System.getProperty("java.io.tmpdir");
    List<Path> spark = new ArrayList<>();
    // The root is absolute on the driver alone, where Spark removes it when the application ends.
    Path root = Path.of(SparkFiles.getRootDirectory());
    if (root.isAbsolute()) {
      spark.add(root);
    }
    Stream.of(localDirectories(temporary)).map(Path::of).forEach(spark::add);
    // YARN puts java.io.tmpdir on the same disk as Spark's directories.
    return new ScratchPlaces(
        spark, Stream.of(temporary, "/tmp", "/dev/shm").distinct().map(Path::of).toList());
  }

  /** Returns the best place for files that are only read and written, and never mapped. */
  Path forFiles() throws IOException {
    return writable().stream()
        .findFirst()
        .orElseThrow(() -> new IOException("cannot write to any of " + spark + " or " + host));
  }

  /** Returns the best place for a store, which refuses to write to a network file system. */
  Path forStore() throws IOException {
    IOException none =
        new IOException(
            "none of %s and %s is a writable directory on a local disk; point java.io.tmpdir at one"
                .formatted(spark, host));
    for (Path place : writable()) {
      try {
        LocalFileSystems.require(place);
        return place;
      } catch (IOException refusal) {
        none.addSuppressed(refusal);
      }
    }
    throw none;
  }

  private List<Path> writable() {
    return Stream.concat(spark.stream(), host.stream())
        .filter(place -> Files.isDirectory(place) && Files.isWritable(place))
        .toList();
  }

  /** Reads the settings as Spark does: a cluster manager's variables override the property. */
  private static String[] localDirectories(String byDefault) {
    String yarn = System.getenv("CONTAINER_ID") == null ? null : System.getenv("LOCAL_DIRS");
    if (yarn != null) {
      return yarn.split(",", -1);
    }
    String standalone = System.getenv("SPARK_EXECUTOR_DIRS");
    if (standalone != null) {
      return standalone.split(File.pathSeparator, -1);
    }
    String configured = SparkEnv.get().conf().get("spark.local.dir", byDefault);
    return System.getenv().getOrDefault("SPARK_LOCAL_DIRS", configured).split(",", -1);
  }
}
