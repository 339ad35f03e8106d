package io.sketchbook.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Commands;
import io.sketchbook.testkit.Mount;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.deploy.SparkSubmit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Submits the manual's application as a user would. It needs the jar of {@code mvn package}. */
@Tag("stress")
@Tag("smoke")
class SubmitTest extends LocalFixture {
  @Test
  void anApplicationBuildsAndQueriesOnAClusterWhoseLocalDirectoryIsANetworkDisk() throws Exception {
    ids(8, 2).write().parquet(path("users"));
    ids(10, 2).toDF("user_id").write().parquet(path("visits"));
    Path temporary = Files.createDirectory(directory.resolve("tmp"));
    Path server = Files.createDirectory(directory.resolve("server"));
    Sessions.createHome();

    try (Mount network = Mount.fuse("nfs", server, directory.resolve("network"));
        ChildJvm driver = submit(network.root(), temporary)) {
      driver.finish();
    }

    assertThat(spark.read().parquet(path("new")).collectAsList())
        .extracting(row -> row.getLong(0))
        .containsExactlyInAnyOrder(8L, 9L);
    assertThat(store.names()).containsExactly("users");
    assertThat(temporary.toFile().list()).noneMatch(name -> name.startsWith("sketchbook"));
  }

  private ChildJvm submit(Path localDirectory, Path temporary) throws Exception {
    String application = NewVisitors.class.getName().replace('.', '/') + ".class";
    String jar = Path.of(System.getProperty("java.home"), "bin", "jar").toString();
    Commands.run(List.of(jar, "-cf", path("app.jar"), "-C", "target/test-classes", application));

    String tmpdir = "-Djava.io.tmpdir=" + temporary;
    List<String> flags = new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    flags.addAll(List.of(tmpdir, "-cp", sparkAlone()));
    List<String> arguments = new ArrayList<>(List.of("--master", "local-cluster[1,2,1024]"));
    Stream.of(
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.executorEnv.SPARK_LOCAL_IP=127.0.0.1",
            "spark.ui.enabled=false",
            "spark.local.dir=" + localDirectory,
            "spark.executor.extraClassPath=" + sparkAlone(),
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 " + tmpdir)
        .forEach(setting -> arguments.addAll(List.of("--conf", setting)));
    arguments.addAll(List.of("--jars", "target/sketchbook-spark.jar"));
    arguments.addAll(List.of("--class", NewVisitors.class.getName()));
    Stream.of("app.jar", "users", "visits", "store", "new").map(this::path).forEach(arguments::add);
    return ChildJvm.start(flags, SparkSubmit.class, arguments.toArray());
  }

  /** Returns the class path without this build's own classes and what they depend on. */
  private static String sparkAlone() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> entry.endsWith(".jar"))
        .filter(jar -> !new File(jar).getName().matches("(sketchbook|hash4j|agrona|chronicle).*"))
        .collect(joining(File.pathSeparator));
  }

  private String path(String name) {
    return directory.resolve(name).toString();
  }
}
