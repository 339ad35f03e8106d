package io.sketchbook.contract;

import static io.sketchbook.support.Specimen.NAME;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountMinSpec;
import io.sketchbook.CountingBloomFilter;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.HashRing;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.TopKSpec;
import io.sketchbook.fileformat.ReferenceReader;
import io.sketchbook.support.Adder;
import io.sketchbook.support.Bodies;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Keys;
import io.sketchbook.support.SparseSketch;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.SpecimenFixture;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that other libraries had in one kind of sketch, tried on all that could have them. */
@Tag("slow")
class EveryKindTest extends SpecimenFixture {
  static Stream<SketchSpec<?>> specsPast4GiB() {
    return Stream.of(
        BloomSpec.of(10_000_000_000L, 0.01),
        ScalableBloomSpec.of(10_000_000_000L, 0.01),
        CountingBloomSpec.of(2_000_000_000L, 0.01),
        ExpiringBloomSpec.of(10_000_000_000L, 0.01, Duration.ofDays(1)),
        FingerprintSetSpec.of().withSizeHint(10_000_000_000L),
        FingerprintSetSpec.of(Duration.ofDays(1)).withSizeHint(10_000_000_000L),
        CountMinSpec.ofSize((1L << 32) + 8, 2),
        CountMinSpec.ofSize(1L << 31, 2).conservative(),
        TopKSpec.of(3).withCounters(1L << 29, 2));
  }

  /**
   * The file has holes, and a clock at zero keeps the expiring filter from wiping a table. A set's
   * slots reach past number 2^32.
   */
  @ParameterizedTest
  @MethodSource("specsPast4GiB")
  void cellsPast4GiBLieWhereTheFormatSays(SketchSpec<?> spec) throws IOException {
    SparseSketch.create(fileOf(NAME), spec);
    try (FileChannel file = FileChannel.open(fileOf(NAME));
        SketchStore wide = SketchStore.builder(directory).clock(() -> Instant.EPOCH).open()) {
      Sketch sketch = Specimen.add(wide.open(NAME, Sketch.class), 0, 3);
      AtomicLong furthest = new AtomicLong();
      ReferenceReader reader =
          new ReferenceReader(
              offset -> {
                furthest.accumulateAndGet(offset, Math::max);
                ByteBuffer word = ByteBuffer.allocate(8).order(LITTLE_ENDIAN);
                assertThatCode(() -> file.read(word, offset)).doesNotThrowAnyException();
                return word.getLong(0);
              });
      Specimen.assertHolds(sketch, 0, 3);
      assertThat(LongStream.range(0, 3))
          .allMatch(
              n ->
                  sketch instanceof MembershipFilter
                      ? reader.mightContain(Specimen.key(n), Instant.EPOCH)
                      : reader.estimate(Specimen.key(n)) == Specimen.weight(n));
      assertThat(furthest)
          .hasValueGreaterThan(sketch instanceof FingerprintSet ? 8L << 32 : 1L << 32);
    }
  }

  @Tag("stress")
  @ParameterizedTest
  @ValueSource(strings = {"scalable", "counting", "expiring"})
  void tenMillionKeysKeepARateOfOneInAMillion(String kind) {
    MembershipFilter filter =
        switch (kind) {
          case "scalable" -> store.scalableBloom(NAME, 1000, 1e-6);
          case "counting" -> store.countingBloom(NAME, 10_000_000, 1e-6);
          default -> store.expiringBloom(NAME, 10_000_000, 1e-6, Duration.ofDays(1));
        };
    Keys.add(filter, 0, 10_000_000);
    assertThat(Keys.falsePositives(filter, 30_000_000))
        .isLessThanOrEqualTo(Keys.atMostByChance(30));
  }

  /**
   * Writers would contend for any word, such as a count of keys, that most adds change. Each key of
   * the keyed specimen creates a group, which does move a cursor.
   */
  @ParameterizedTest
  @EnumSource(
      mode = EXCLUDE,
      names = {"RING", "KEYED_HLL"})
  void noWordIsWrittenByMostAdds(Specimen specimen) throws IOException {
    Sketch sketch = golden(specimen);
    byte[] before = Files.readAllBytes(fileOf(NAME));
    int[] changes = new int[before.length / 8];
    for (int key = 5000; key < 5100; key++) {
      Specimen.add(sketch, key, key + 1L);
      byte[] after = Files.readAllBytes(fileOf(NAME));
      for (int at = 0; at < 8 * changes.length; at += 8) {
        changes[at / 8] += Arrays.equals(before, at, at + 8, after, at, at + 8) ? 0 : 1;
      }
      before = after;
    }
    assertThat(IntStream.of(changes).max().orElseThrow()).isBetween(1, 25);
  }

  @ParameterizedTest
  @EnumSource
  void racingCreatorsShareOneSketchAndLoseNoAdd(Specimen specimen) throws Exception {
    Threads.run(
        4,
        thread -> {
          try (SketchStore own = openAnother(directory).open()) {
            Specimen.add(own.openOrCreate(NAME, specimen.spec(Golden.KEYS)), thread, thread + 1L);
          }
        });
    Specimen.assertHolds(store.open(NAME, Sketch.class), 0, 4);
    assertThat(filesIn(directory)).containsExactly(fileOf(NAME));
  }

  @Test
  void aFullDiskRefusesEveryNewFileAndNoUpdateInPlace() throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore small = openAnother(disk.root()).open()) {
      Stream.of(Specimen.values())
          .forEach(each -> small.openOrCreate(each.name(), each.spec(Golden.KEYS)));
      disk.fill();
      List<Path> files = filesIn(disk.root());
      for (Specimen specimen : Specimen.values()) {
        assertDiskIsFull(() -> small.openOrCreate(NAME, specimen.spec(Golden.KEYS)), disk.root());
        Sketch sketch = small.open(specimen.name(), Sketch.class);
        if (sketch instanceof HashRing ring) {
          assertDiskIsFull(() -> ring.addNode("new"), disk.root());
          assertThat(ring.nodes()).hasSize(2);
        } else {
          Specimen.assertHolds(Specimen.add(sketch, 0, 300), 0, 300);
        }
      }
      assertThat(filesIn(disk.root())).containsExactlyInAnyOrderElementsOf(files);
    }
  }

  @Test
  void anInterruptedThreadRotatesSnapshotsRestoresAndVerifies() throws IOException {
    Sketch filter = golden(Specimen.EXPIRING_BLOOM);
    Path file = scratch.resolve("backup");
    beginNextGeneration();
    Thread.currentThread().interrupt();
    try {
      Specimen.add(filter, Golden.KEYS, 1100);
      store.snapshot(NAME, file);
      store.restore(NAME, file);
      assertThat(store.verify(NAME)).isEqualTo(SketchStore.verifySnapshot(file));
      Specimen.assertHolds(filter, 0, 1100);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void fourProcessesGiveTheCountersOfOneThread() throws Exception {
    store.countingBloom(NAME, 100_000, 0.01);
    Adder.race(directory, NAME, 25_000, false);
    Keys.add(store.countingBloom("alone", 100_000, 0.01), 0, 100_000);
    assertThat(Bodies.of(fileOf(NAME))).isEqualTo(Bodies.of(fileOf("alone")));
  }

  @ParameterizedTest
  @CsvSource({"0, 6000", "6000, 12000"})
  void mergedCountingFiltersCountTheirDistinctKeys(long from, long distinct) {
    CountingBloomFilter target = store.countingBloom(NAME, 20_000, 0.01);
    CountingBloomFilter source = store.countingBloom("source", 20_000, 0.01);
    Keys.add(target, 0, 6000);
    Keys.add(source, from, from + 6000);
    target.merge(source);
    assertThat(target.approximateCount()).isCloseTo(distinct, withinPercentage(2));
  }
}
