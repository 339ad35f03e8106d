package io.sketchbook.internal.distinct;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.SketchStore;
import io.sketchbook.fileformat.ReferenceGroups;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.SpecimenFixture;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.support.Visits;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.SmallDisk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How much space a keyed HyperLogLog takes, and what holds while its file grows. */
@Tag("slow")
class KeyedGrowthTest extends StoreFixture {
  private static final String NAME = "visitors";

  @Test
  void aSmallGroupTakesAFewDozenBytesAndAllAreListedInASmallHeap() throws Exception {
    int groups = 400_000;
    KeyedHyperLogLog sketch = store.keyedHyperLogLog(NAME);
    LongStream.range(0, 2L * groups).forEach(key -> sketch.add(key / 2, key % 2));
    assertThat(sketch.sizeInBytes() / groups).isLessThan(60);
    assertThat(fileOf(NAME)).hasSize(sketch.sizeInBytes());
    try (ChildJvm lister = ChildJvm.start(List.of("-Xmx12m"), Lister.class, directory)) {
      assertThat(lister.finish()).containsExactly(groups + " groups, 3 on top, 2 keys");
    }
  }

  /** Only an allocation moves an extent's cursor, so equal cursors mean that no space was taken. */
  @Test
  void repeatsTakeNoSpace() throws IOException {
    KeyedHyperLogLog sketch = Visits.add(open(NAME), 0, 30_000);
    List<Long> cursors = cursors();
    Visits.addInBatches(sketch, 15_000, 30_000);
    Visits.add(sketch, 0, 30_000);
    assertThat(cursors()).isEqualTo(cursors);
  }

  @Test
  void aMergeIntoANewSketchCompactsAndTheResultTakesMore() throws IOException {
    KeyedHyperLogLog sketch = open(NAME);
    LongStream.range(0, 60_000).forEach(key -> sketch.add(key % 2000, key));
    long words = cursors().stream().mapToLong(Long::longValue).sum();
    KeyedHyperLogLog model = open("model");
    LongStream.range(0, 120_000).forEach(key -> model.add(key % 2000, key));

    store.merge("compact", List.of(NAME));
    Visits.assertAlike(open("compact"), sketch);
    store.replace(NAME, "compact");
    assertThat(cursors().stream().mapToLong(Long::longValue).sum()).isLessThan(words * 9 / 10);
    LongStream.range(60_000, 120_000).forEach(key -> sketch.add(key % 2000, key));
    Visits.assertAlike(sketch, model);
  }

  /** A group whose tokens did not fit its table would get another, and take twice the space. */
  @Test
  void aCompactedGroupTakesLittleMoreThanItsTokens() throws IOException {
    KeyedHyperLogLog sketch = store.keyedHyperLogLog("source", 14);
    int keys = 95_000;
    LongStream.range(0, keys).forEach(key -> sketch.add(key % 100, key));
    store.merge(NAME, List.of("source"));
    long words = cursors().stream().mapToLong(Long::longValue).sum() - GroupIndex.ROOT_WORDS;
    assertThat((double) words * Long.BYTES / keys).isBetween(4.0, 4.5);
  }

  /** A compacted record has no free place, so its size tells its count exactly. */
  @Test
  void topPassesOverNoGroupThatOnlyJustRanks() {
    KeyedHyperLogLog sketch = open(NAME);
    LongStream.range(0, 60_000).forEach(key -> sketch.add("/" + key / 3, key));
    LongStream.range(0, 20).forEach(key -> sketch.add("/" + key * 999, -key - 1));
    store.merge("compact", List.of(NAME));
    for (KeyedHyperLogLog each : List.of(sketch, open("compact"))) {
      assertThat(each.top(50)).isEqualTo(each.top(Integer.MAX_VALUE).subList(0, 50));
    }
  }

  @Test
  void handlesThatWereOpenBeforeTheGrowthSeeAllOfIt() {
    KeyedHyperLogLog writer = open(NAME);
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      KeyedHyperLogLog reader = readOnly.open(NAME, KeyedHyperLogLog.class);
      Visits.add(writer, 0, 30_000);
      assertThat(reader.estimate(Visits.pageOf(29_999))).isPositive();
      Visits.assertAlike(reader, writer);
      assertThat(reader.sizeInBytes())
          .isEqualTo(writer.sizeInBytes())
          .isGreaterThan(2 * Visits.SPEC.sizeInBytes());
    }
  }

  @Test
  void onAFullDiskOnlyAddsThatNeedSpaceAreRefused() throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore small = SketchStore.open(disk.root())) {
      KeyedHyperLogLog sketch = Visits.add(small.openOrCreate(NAME, Visits.SPEC), 0, 500);
      KeyedHyperLogLog all = Visits.add(open("all"), 0, 20_000);
      Path ballast = disk.fill();
      Path file = disk.root().resolve(NAME + ".sketch");
      SpecimenFixture.assertDiskIsFull(() -> Visits.add(sketch, 500, 20_000), file);
      SpecimenFixture.assertDiskIsFull(() -> Visits.addInBatches(sketch, 500, 20_000), file);
      SpecimenFixture.assertDiskIsFull(() -> sketch.merge(all), file);
      Visits.assertHolds(sketch, Visits.add(open("early"), 0, 500));
      Visits.add(sketch, 0, 500);
      assertThat(file).hasSize(Visits.SPEC.sizeInBytes());
      Files.delete(ballast);
      Visits.assertAlike(Visits.add(sketch, 500, 20_000), all);
    }
  }

  /**
   * The file is longer than the 2 MiB that a snapshot reads at once, and visits come after each
   * such read. So the copy has links to what it lacks, and the reverse.
   */
  @ParameterizedTest
  @ValueSource(ints = {500, 40_000})
  void aSnapshotOfAChangingFileIsRestoredAndTakesMore(int visitsPerPause) {
    long earlier = 130_000;
    KeyedHyperLogLog sketch = Visits.addInBatches(open(NAME), 0, earlier);
    assertThat(sketch.sizeInBytes()).isGreaterThan(2 << 20);
    AtomicLong added = new AtomicLong(earlier);
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            Visits.addInBatches(sketch, added.get(), added.addAndGet(visitsPerPause));
            super.write(bytes, offset, length);
          }
        };
    store.snapshot(NAME, out);

    KeyedHyperLogLog copy = (KeyedHyperLogLog) Snapshots.restore(store, "copy", out.toByteArray());
    // Other visits come first, and would take any space that is both linked and free.
    Visits.addInBatches(copy, -10_000, 0);
    Visits.addInBatches(copy, earlier, added.get());
    Visits.assertAlike(copy, Visits.addInBatches(sketch, -10_000, 0));
  }

  private KeyedHyperLogLog open(String name) {
    return store.openOrCreate(name, Visits.SPEC);
  }

  private List<Long> cursors() throws IOException {
    return new ReferenceGroups(Files.readAllBytes(fileOf(NAME))).cursors();
  }

  static final class Lister {
    public static void main(String[] args) {
      try (SketchStore store = SketchStore.openReadOnly(Path.of(args[0]))) {
        KeyedHyperLogLog sketch = store.open(NAME, KeyedHyperLogLog.class);
        AtomicLong groups = new AtomicLong();
        sketch.forEach(group -> groups.incrementAndGet());
        System.out.printf(
            "%s groups, %s on top, %s keys%n",
            groups, sketch.top(3).size(), sketch.totalBounds().estimate());
      }
    }
  }
}
