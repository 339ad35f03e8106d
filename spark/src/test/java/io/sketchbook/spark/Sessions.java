package io.sketchbook.spark;

import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;

/** Starts Spark on the loopback interface alone. */
final class Sessions {
  private Sessions() {}

  static SparkSession.Builder on(String master) {
    return SparkSession.builder()
        .master(master)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.local.dir", Path.of("target/spark-local").toAbsolutePath().toString())
        .config("spark.sql.warehouse.dir", "target/spark-warehouse");
  }

  /** Creates the empty installation that Spark needs in order to start executors. */
  static void createHome() throws IOException {
    Path home = Path.of(System.getenv("SPARK_HOME"));
    FileUtils.deleteDirectory(home.toFile());
    Files.createDirectories(home.resolve("jars"));
    Files.createFile(home.resolve("RELEASE"));
  }

  /** Starts two executor JVMs with heaps of 1 GB, from the jars of this class path. */
  static SparkSession cluster() throws IOException {
    createHome();
    return on("local-cluster[2,1,1024]")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config(
            "spark.executor.extraJavaOptions",
            String.join(" ", ChildJvm.FLAGS) + " -XX:TieredStopAtLevel=1")
        .config("spark.executorEnv.SPARK_LOCAL_IP", "127.0.0.1")
        .config("spark.shuffle.io.maxRetries", 0)
        .config("spark.locality.wait", 0)
        .getOrCreate();
  }
}
