package io.sketchbook.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.sql.Column;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Runs on two threads, with two attempts for a task, and checks that no test leaves a store. */
abstract class LocalFixture extends SparkFixture {
  @BeforeAll
  static void startSpark() {
    spark = Sessions.on("local[2,2]").getOrCreate();
  }

  @AfterEach
  final void leavesNoScratch() throws InterruptedException {
    // A failed job returns while its other tasks are still being stopped.
    while (spark.sparkContext().taskScheduler() instanceof TaskSchedulerImpl scheduler
        && !scheduler.runningTasksByExecutors().values().forall(tasks -> tasks.equals(0))) {
      Thread.sleep(10);
    }
    assertThat(new File(SparkFiles.getRootDirectory()).list())
        .noneMatch(name -> name.matches("sketchbook-(scratch|snapshot).*"));
  }

  /** Returns the ids below 10 that meet a condition. */
  static List<Long> found(Column condition) {
    return ids(10, 2).where(condition).collectAsList().stream().map(r -> r.getLong(0)).toList();
  }

  static List<Path> shuffleFiles() throws IOException {
    Path blocks = SparkEnv.get().blockManager().diskBlockManager().localDirs()[0].toPath();
    try (Stream<Path> paths = Files.walk(blocks)) {
      return paths.filter(path -> path.getFileName().toString().contains("shuffle_")).toList();
    }
  }
}
