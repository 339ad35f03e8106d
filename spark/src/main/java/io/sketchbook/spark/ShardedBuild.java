package io.sketchbook.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.sketchbook.BloomSpec;
import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.SketchStore;
import java.io.IOException;
import java.io.Serializable;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** Sends each key's hash to the task of its node, which builds that shard and writes it out. */
final class ShardedBuild implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String RING = "ring";
  private static final String IF_FULL =
      "the keys would overfill a shard; nothing was written: build again with a larger"
          + " expectedKeys";

  private record Shard(String node, BloomSpec spec) implements Serializable {
    /** A node may be called {@code host:port}, which no Hadoop path can hold. */
    String name() {
      return "shard-" + URLEncoder.encode(node, UTF_8);
    }
  }

  private final HashRingSpec ring;
  private final Shard[] shards;

  ShardedBuild(HashRingSpec ring, long expectedKeys, double fpp) {
    if (expectedKeys < 1) {
      throw new IllegalArgumentException(
          "expectedKeys is " + expectedKeys + ", but must be at least 1");
    }
    this.ring = requireNonNull(ring, "ring");
    shards =
        ring.shares().entrySet().stream()
            .map(e -> new Shard(e.getKey(), specFor(expectedKeys * e.getValue(), fpp)))
            .toArray(Shard[]::new);
  }

  Map<String, String> run(Dataset<?> dataset, List<String> columns, String directory) {
    requireNonNull(dataset, "dataset");
    KeyColumn.requireParts(columns, "columns");
    Path output = new Path(requireNonNull(directory, "directory"));
    BuildJobs.run(
        "shards in " + directory, IF_FULL, shuffles -> write(dataset, columns, output, shuffles));
    Map<String, String> paths = new LinkedHashMap<>();
    for (Shard shard : shards) {
      paths.put(shard.node(), SnapshotOutputFormat.pathOf(output, shard.name()).toString());
    }
    return Collections.unmodifiableMap(paths);
  }

  /** Returns a filter with room for five standard deviations more keys than the mean. */
  private static BloomSpec specFor(double meanKeys, double fpp) {
    return BloomSpec.of((long) (meanKeys + 5 * Math.sqrt(meanKeys)) + 1, fpp);
  }

  private void write(Dataset<?> dataset, List<String> columns, Path output, Shuffles shuffles)
      throws IOException {
    Configuration hadoop = hadoopConfigurationOf(dataset.sparkSession());
    FileSystem files = output.getFileSystem(hadoop);
    if (files.exists(output)) {
      throw new IllegalArgumentException(output + " exists; give the shards a new directory");
    }
    try {
      shuffles
          .sendHashes(KeyColumn.of(dataset, columns), shards[0].spec(), this::route, shards.length)
          .mapPartitionsToPair(this::buildShard)
          .saveAsNewAPIHadoopFile(
              output.toString(),
              String.class,
              SketchStore.class,
              SnapshotOutputFormat.class,
              hadoop);
    } finally {
      // An aborted job leaves its directory, empty, which would make the next attempt fail.
      if (files.exists(output) && files.listStatus(output).length == 0) {
        files.delete(output, false);
      }
    }
  }

  /** Returns what Spark's own writers use: the context's configuration, under the session's. */
  private static Configuration hadoopConfigurationOf(SparkSession spark) {
    Configuration hadoop = new Configuration(spark.sparkContext().hadoopConfiguration());
    CollectionConverters.asJava(spark.conf().getAll()).forEach(hadoop::set);
    return hadoop;
  }

  private LongToIntFunction route() {
    HashRing nodes = ScratchStore.ofTask().store.openOrCreate(RING, ring);
    Map<String, Integer> indexes =
        IntStream.range(0, shards.length).boxed().collect(toMap(i -> shards[i].node(), i -> i));
    return hash -> requireNonNull(indexes.get(nodes.nodeForHash(hash)));
  }

  private Iterator<Tuple2<String, SketchStore>> buildShard(Iterator<KeyBatch> batches) {
    int index = TaskContext.getPartitionId();
    ScratchStore scratch = ScratchStore.ofTask();
    scratch.build(shards[index].name(), shards[index].spec(), batches);
    if (index == 0) {
      scratch.store.openOrCreate(RING, ring);
    }
    return scratch.store.names().stream().map(name -> new Tuple2<>(name, scratch.store)).iterator();
  }
}
