package io.sketchbook.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.Header;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty store. A class of tests starts its own session, which this stops. */
abstract class SparkFixture {
  static SparkSession spark;

  Path directory;
  SketchStore store;

  @BeforeEach
  final void openStore(@TempDir Path temporary) {
    directory = temporary;
    store = SketchStore.open(temporary.resolve("store"));
  }

  @AfterEach
  final void closeStore() {
    store.close();
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  /** Returns the numbers from 0, in the column {@code id}. */
  static Dataset<Row> ids(long count, int partitions) {
    return spark.range(0, count, 1, partitions).toDF();
  }

  final void assertSameCells(String name, String expected) throws IOException {
    assertThat(Arrays.mismatch(cellsOf(name), cellsOf(expected)))
        .as("first difference")
        .isEqualTo(-1);
  }

  private byte[] cellsOf(String name) throws IOException {
    byte[] file = Files.readAllBytes(store.directory().resolve(name + ".sketch"));
    return Arrays.copyOfRange(file, Header.LENGTH, file.length);
  }
}
