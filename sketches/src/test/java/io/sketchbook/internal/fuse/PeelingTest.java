package io.sketchbook.internal.fuse;

import static io.sketchbook.format.internal.FuseLayout.MAX_CELL_BITS;
import static io.sketchbook.format.internal.FuseLayout.MAX_KEYS;
import static io.sketchbook.format.internal.StateWord.HASHED_KEYS;
import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.SketchFullException;
import io.sketchbook.format.internal.FuseLayout;
import io.sketchbook.internal.batch.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sizes of tables, the attempts that they take, and the limits. */
class PeelingTest {
  private static final int ONE_PERCENT = 7;

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void aHandfulOfKeysTakes128BytesAtAnyRate() {
    for (int keys = 0; keys <= 5; keys++) {
      assertThat(
              Peeling.build(List.of(random.longs(keys).toArray()), MAX_CELL_BITS, HASHED_KEYS)
                  .remaining())
          .isLessThanOrEqualTo(128);
    }
  }

  /** Each step takes the bytes of its most keys, and divides them by its fewest. */
  @Test
  void everySizeHasFewBitsAKey() {
    for (int keys = 10_000; keys < MAX_KEYS; ) {
      int next = Math.min(MAX_KEYS, keys + keys / 500);
      double bits = 8.0 * plan(next).byteSize() / keys;
      assertThat(bits).as("from %d keys", keys).isLessThan(next >= 1_000_000 ? 8.0 : 9.6);
      keys = next;
    }
  }

  @Test
  @Tag("slow")
  void theFullestTablesTakeFewAttempts() {
    assertFewAttempts(22_000, 8);
  }

  @Test
  @Tag("stress")
  void theFullestLargeTablesTakeFewAttempts() {
    assertFewAttempts(3_000_000, 8);
  }

  /** Consecutive numbers crowd into few cells under every salt, until the table has grown. */
  @Test
  void unhashedNumbersBuildToo() {
    for (int keys : new int[] {539, 635, 1011, 1922, 11_500}) {
      long[] hashes = LongStream.range(0, keys).toArray();
      ByteBuffer bytes = Peeling.build(List.of(hashes), ONE_PERCENT, HASHED_KEYS);
      FuseTable table = new FuseTable(FuseLayout.decode(bytes, "filter"), bytes);
      assertThat(Arrays.stream(hashes).allMatch(table::contains)).isTrue();
      assertThat(table.layout.cells()).isLessThan(2 * keys);
    }
  }

  /** The file is sparse, so only the pages that these keys touch exist. */
  @Test
  void theLargestTableReachesAllItsCells(@TempDir Path directory) throws IOException {
    FuseLayout layout = Peeling.plan(MAX_KEYS, MAX_CELL_BITS, 0);
    assertThat(layout.byteSize()).isBetween(1_687_500_000, 1_687_600_000);
    try (FileChannel file = FileChannel.open(directory.resolve("cells"), CREATE, READ, WRITE)) {
      FuseTable table = new FuseTable(layout, file.map(READ_WRITE, 0, layout.byteSize()));
      assertThat(table.firstCell(0)).isZero();
      assertThat(table.thirdCell(table.firstCell(-1), 0)).isEqualTo(layout.cells() - 1);
      Batch batch = new Batch(4, 0);
      while (batch.size() < batch.capacity()) {
        long hash = random.nextLong();
        long place = table.placeOf(hash);
        if (table.firstCell(place) > 0.999 * layout.cells()) {
          assertThat(table.contains(hash)).isFalse();
          table.assign(place, table.firstCell(place));
          assertThat(table.contains(hash)).isTrue();
          batch.addHash(hash, 0);
        }
      }
      assertThat(table.containsAll(batch, new boolean[4])).isEqualTo(4);
    }
  }

  @Test
  void theLimitCountsDistinctKeysAndNoKeyIsDroppedInSilence() {
    DistinctHashes hashes = new DistinctHashes(1000);
    LongStream.range(0, 5000).forEach(key -> hashes.add(key % 1000));
    assertThat(hashes.blocks().stream().flatMapToLong(Arrays::stream))
        .hasSize(1000)
        .doesNotHaveDuplicates();
    hashes.add(1000);
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(hashes::blocks)
          .isInstanceOf(SketchFullException.class)
          .hasMessageContaining("at most 1000 distinct keys");
    }
  }

  /**
   * For each length of segment, tries the most keys with the fewest segments, and with the most.
   */
  private void assertFewAttempts(int maxKeys, int builds) {
    boolean fewestSegments = true;
    FuseLayout next = plan(1);
    for (int keys = 1; keys < maxKeys; keys++) {
      FuseLayout layout = next;
      next = plan(keys + 1);
      boolean mostSegments = next.segmentBits() > layout.segmentBits();
      if (mostSegments || (fewestSegments && next.cells() > layout.cells())) {
        int retries = IntStream.generate(() -> retriesFor(layout.keys())).limit(builds).sum();
        assertThat(retries).as("retries for %d keys", keys).isLessThanOrEqualTo(2 * builds);
        fewestSegments = mostSegments;
      }
    }
  }

  private int retriesFor(int keys) {
    ByteBuffer bytes =
        Peeling.build(List.of(random.longs(keys).toArray()), ONE_PERCENT, HASHED_KEYS);
    return FuseLayout.decode(bytes, "filter").attempt();
  }

  private static FuseLayout plan(int keys) {
    return Peeling.plan(keys, ONE_PERCENT, 0);
  }
}
