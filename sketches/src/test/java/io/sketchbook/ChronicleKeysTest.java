package io.sketchbook;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.format.KeyHash;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ThisProcess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.MappedBytes;
import net.openhft.chronicle.core.io.BackgroundResourceReleaser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys in a sparse mapped file, across the ends of the chunks at 2 GiB and at 4 GiB. */
@Tag("slow")
class ChronicleKeysTest extends StoreFixture {
  private static final long CHUNK = 1 << 20;
  private static final long[] BOUNDARIES = {1L << 31, 1L << 32};
  private static final int REACH = 10_000;

  /** One length for each of the hash function's paths, and one that is longer than a page. */
  private static final int[] LENGTHS = {0, 1, 3, 4, 8, 9, 16, 17, 128, 129, 240, 241, 2000, REACH};

  private final byte[] around = new byte[2 * REACH];
  private Path file;

  @BeforeEach
  void writeFile() throws IOException {
    new Random(1).nextBytes(around);
    file = scratch.resolve("keys");
    try (FileChannel channel = FileChannel.open(file, CREATE_NEW, SPARSE, WRITE)) {
      for (long boundary : BOUNDARIES) {
        channel.write(ByteBuffer.wrap(around), boundary - REACH);
      }
    }
  }

  /** Chronicle closes its files on a thread of its own. */
  @AfterEach
  void finishClosing() {
    BackgroundResourceReleaser.releasePendingResources();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 4096})
  void aKeyHashesAsItsBytesWhereverAChunkEnds(long overlap) throws IOException {
    try (MappedBytes bytes = map(overlap)) {
      for (long boundary : BOUNDARIES) {
        for (int length : LENGTHS) {
          for (int before = 0; before <= length; before += before < 17 ? 1 : 1 + length / 7) {
            assertThat(KeyHash.of(bytes, boundary - before, length))
                .as("%d bytes from %d before %d", length, before, boundary)
                .isEqualTo(KeyHash.of(around, REACH - before, length));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 4096})
  void everyFamilyReadsThemInPlace(long overlap) throws IOException {
    CountingBloomFilter filter = store.countingBloom("filter", 100, 1e-6);
    HyperLogLog distinct = store.hyperLogLog("distinct");
    CountMin counts = store.countMin("counts", 0.01, 0.01);
    TopK top = store.topK("top", 3);
    HashRing ring = store.hashRing("ring", IntStream.range(0, 8).mapToObj(i -> "n" + i).toList());
    KeyBatch batch = top.newBatch(4);
    byte[] key = Arrays.copyOfRange(around, REACH - 13, REACH + 48);

    try (MappedBytes bytes = map(overlap)) {
      for (long boundary : BOUNDARIES) {
        long start = boundary - 13;
        bytes.readPositionRemaining(start, key.length);
        for (KeySetSketch set : List.of(filter, distinct)) {
          set.add(bytes);
          set.add(bytes, start, key.length);
        }
        for (FrequencySketch frequencies : List.of(counts, top)) {
          frequencies.add(bytes);
          assertThat(frequencies.add(bytes, start, key.length))
              .isEqualTo(frequencies.estimate(key))
              .isEqualTo(frequencies.estimate(bytes))
              .isEqualTo(frequencies.estimate(bytes, start, key.length));
        }
        batch.add(bytes);
        batch.add(bytes, start, key.length);
        assertThat(filter.mightContain(bytes)).isTrue();
        assertThat(filter.mightContain(bytes, start, key.length)).isTrue();
        assertThat(filter.remove(bytes)).isTrue();
        assertThat(ring.nodesFor(bytes, 8))
            .isEqualTo(ring.nodesFor(key, 8))
            .startsWith(ring.nodeFor(bytes))
            .startsWith(ring.nodeFor(bytes, start, key.length));
        assertThat(bytes.readPosition()).isEqualTo(start);
        assertThat(bytes.readRemaining()).isEqualTo(key.length);
      }
    }

    TopK batched = store.topK("batched", 3);
    batched.addAll(batch);
    assertThat(top.top()).isEqualTo(batched.top()).containsExactly(new TopK.Entry(key, 4));
    assertThat(counts.estimate(key)).isEqualTo(4);
    assertThat(filter.mightContain(key)).isTrue();
    assertThat(distinct.add(key)).isFalse();
    assertThat(distinct.estimate()).isOne();
  }

  @Test
  void readingWithinAChunkAllocatesNothing() throws IOException {
    BloomFilter filter = store.bloom("filter", 10_000, 0.01);
    try (MappedBytes bytes = map(4096)) {
      assertThat(ThisProcess.steadyAllocation(n -> filter.add(bytes, BOUNDARIES[0] + n % 5000, 61)))
          .isZero();
    }
  }

  private MappedBytes map(long overlap) throws IOException {
    MappedBytes bytes = MappedBytes.mappedBytes(file.toFile(), CHUNK, overlap);
    bytes.readLimit(BOUNDARIES[1] + REACH);
    return bytes;
  }
}
