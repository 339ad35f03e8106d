package io.sketchbook.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.HashRing;
import io.sketchbook.HashRingSpec;
import io.sketchbook.KeyForm;
import io.sketchbook.SketchFullException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShardTest extends LocalFixture {
  private static final HashRingSpec RING =
      HashRingSpec.of(Map.of("a:7000", 1, "../b", 1, "ring", 2));

  @Test
  @Tag("smoke")
  void eachShardHoldsTheKeysOfItsNodeAndKeepsTheFalsePositiveRate() throws IOException {
    long keys = 200_000;
    Path output = directory.resolve("shards");
    Map<String, String> shards =
        SparkSketches.shardedBloom(ids(keys, 3), "id", RING, output.toString(), keys, 0.01);

    store.restore("routes", output.resolve("ring.snapshot"));
    HashRing ring = store.open("routes", HashRing.class);
    assertThat(shards).containsOnlyKeys(ring.nodes());
    for (String node : ring.nodes()) {
      assertThat(Path.of(shards.get(node))).hasParent(output);
      store.restore("shard", Path.of(shards.get(node)));
      BloomFilter shard = store.open("shard", BloomFilter.class);
      BloomFilter local = store.openOrCreate("local", shard.spec());
      keysOf(ring, node, 0, keys).forEach(local::add);
      assertThat(keysOf(ring, node, 0, keys).allMatch(shard::mightContain)).isTrue();
      assertThat(shard.load()).isEqualTo(local.load());
      assertThat(shard.keyForms()).containsExactly(KeyForm.LONG);

      double allowed = 0.01 * keysOf(ring, node, keys, 2 * keys).count();
      assertThat((double) keysOf(ring, node, keys, 2 * keys).filter(shard::mightContain).count())
          .isBetween(allowed / 2, allowed + 4 * Math.sqrt(allowed));
      store.delete("local");
    }
  }

  @Test
  void anOutputDirectoryThatExistsIsRefusedAndLeftAlone() throws IOException {
    Path kept = Files.writeString(directory.resolve("kept"), "text");
    assertThatThrownBy(
            () -> SparkSketches.shardedBloom(ids(9, 1), "id", RING, directory.toString(), 9, 0.1))
        .hasMessageContaining("exists");
    assertThat(kept).hasContent("text");
  }

  @Test
  void anOverfullShardFailsTheJobUntilMoreKeysAreExpected() {
    Path output = directory.resolve("shards");
    HashRingSpec one = HashRingSpec.of(Map.of("a", 1));
    assertThatThrownBy(
            () -> SparkSketches.shardedBloom(ids(9000, 1), "id", one, output.toString(), 100, 0.01))
        .isInstanceOf(SketchFullException.class)
        .hasMessageContaining("build again with a larger expectedKeys");
    assertThat(output).doesNotExist();

    var paths = SparkSketches.shardedBloom(ids(9000, 1), "id", one, output.toString(), 9000, 0.01);
    store.restore("shard", Path.of(paths.get("a")));
    assertThat(LongStream.range(0, 9000))
        .allMatch(store.open("shard", BloomFilter.class)::mightContain);
  }

  private static LongStream keysOf(HashRing ring, String node, long from, long to) {
    return LongStream.range(from, to).filter(key -> ring.nodeFor(key).equals(node));
  }
}
