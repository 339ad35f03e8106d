package io.sketchbook.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.BloomFilter;
import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.HashRingSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Builds during which another session, which was sent a sketch, is garbage-collected. It is no
 * smoke test, since on Spark 4.0 that session keeps its jars.
 */
@Timeout(60)
class EndedSessionTest extends LocalFixture {
  private static final Semaphore FREED_CORES = new Semaphore(0);

  private SparkSession other;

  @Test
  void aBuildCountsEachKeyOnce() throws Exception {
    CountMinSpec spec = CountMinSpec.ofSize(1 << 10, 3);
    whileASessionEnds(() -> SparkSketches.build(ids(100, 2), "id", store, "built", spec));
    CountMin local = store.openOrCreate("local", spec);
    LongStream.range(0, 100).forEach(local::add);
    assertSameCells("built", "local");
  }

  @Test
  void shardsAreWritten() throws InterruptedException {
    String shards = directory.resolve("shards").toString();
    HashRingSpec ring = HashRingSpec.of(List.of("a"));
    String shard =
        whileASessionEnds(() -> SparkSketches.shardedBloom(ids(5, 2), "id", ring, shards, 9, 1e-6))
            .get("a");
    store.restore("shard", Path.of(shard));
    BloomFilter filter = store.open("shard", BloomFilter.class);
    assertThat(LongStream.range(0, 10).filter(filter::mightContain))
        .containsExactly(0L, 1L, 2L, 3L, 4L);
  }

  /** Ends a session after the build's first job is submitted, and before any of its tasks runs. */
  private <T> T whileASessionEnds(Supplier<T> build) throws InterruptedException {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    var unused = context.parallelize(List.of(0, 1), 2).foreachAsync(core -> FREED_CORES.acquire());
    CompletableFuture<T> result;
    try {
      other = (SparkSession) spark.newSession();
      String id = other.sessionUUID();
      SparkSketches.mightContain(other, store.bloom("sent", 9, 0.1), col("id"));
      result = CompletableFuture.supplyAsync(build);
      while (context.statusTracker().getActiveJobIds().length < 2 && !result.isDone()) {
        Thread.sleep(10);
      }
      other = null;
      while (spark.sparkContext().listJars().mkString().contains(id)) {
        System.gc();
        Thread.sleep(50);
      }
    } finally {
      FREED_CORES.release(2);
    }
    return result.join();
  }
}
