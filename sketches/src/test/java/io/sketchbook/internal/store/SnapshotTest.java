package io.sketchbook.internal.store;

import static io.sketchbook.support.Specimen.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sketchbook.CountMinSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.fileformat.ReferenceReader;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Bodies;
import io.sketchbook.support.Golden;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.SpecimenFixture;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class SnapshotTest extends SpecimenFixture {
  @ParameterizedTest
  @EnumSource
  void aFileAndAStreamCarryTheSketchToAnotherStore(Specimen specimen) throws IOException {
    Sketch sketch = golden(specimen);
    Path file = Files.writeString(scratch.resolve("backup"), "an earlier snapshot");
    store.snapshot(NAME, file);
    assertThat(Files.readAllBytes(file)).isEqualTo(Snapshots.of(store, NAME));
    assertThat(SketchStore.verifySnapshot(file)).isEqualTo(store.verify(NAME));
    try (SketchStore other = openAnother(scratch.resolve("other")).open()) {
      other.restore("copy", file);
      assertThat(Specimen.answers(other.open("copy", Sketch.class)))
          .isEqualTo(Specimen.answers(sketch));
    }
  }

  /** The expiring filter rotates twice, which is as often as it can without forgetting a key. */
  @ParameterizedTest
  @EnumSource
  void snapshotsUnderWritersHoldEveryEarlierAdd(Specimen specimen) throws Exception {
    int rounds = 4;
    int share = specimen.adds(30_000) / 2;
    Sketch sketch = store.openOrCreate(NAME, specimen.spec(30_000));
    AtomicLongArray returned = new AtomicLongArray(2);
    IdentityHashMap<byte[], long[]> snapshots = new IdentityHashMap<>();
    Threads.run(
        3,
        thread -> {
          for (long i = 0; thread < 2 && i < share; i++) {
            Specimen.add(sketch, (long) thread * share + i, (long) thread * share + i + 1);
            returned.set(thread, i + 1);
          }
          for (int round = 0; thread == 2 && round < rounds; round++) {
            long due = (long) share * round / rounds;
            Threads.await("the writers get on", () -> returned.get(0) >= due);
            long[] earlier = {returned.get(0), returned.get(1)};
            snapshots.put(
                Snapshots.of(store, NAME, round % 2 == 0 ? () -> {} : this::beginNextGeneration),
                earlier);
          }
        });
    assertThat(snapshots).hasSize(rounds);
    snapshots.forEach(
        (snapshot, earlier) -> {
          Sketch copy = Snapshots.restore(store, "copy", snapshot);
          Specimen.assertHolds(copy, 0, earlier[0]);
          Specimen.assertHolds(copy, share, share + earlier[1]);
        });
  }

  @Test
  void aFilterThatGrowsDuringItsSnapshotIsRestoredAndGrowsAgain() throws IOException {
    ScalableBloomFilter filter = (ScalableBloomFilter) golden(Specimen.SCALABLE_BLOOM);
    byte[] snapshot = Snapshots.of(store, NAME, () -> Specimen.add(filter, Golden.KEYS, 10_000));
    ScalableBloomFilter copy = (ScalableBloomFilter) Snapshots.restore(store, "copy", snapshot);
    assertThat(copy.stages()).isEqualTo(2).isLessThan(filter.stages());
    Specimen.assertHolds(Specimen.add(copy, Golden.KEYS, 10_000), 0, 10_000);
  }

  @Test
  void aFilterThatRotatesDuringItsSnapshotHoldsEarlierKeysAndWipesLaterOnes() throws IOException {
    Sketch filter = golden(Specimen.EXPIRING_BLOOM);
    byte[] snapshot =
        Snapshots.of(
            store,
            NAME,
            () -> {
              beginNextGeneration();
              Specimen.add(filter, 5000, 5900);
            });
    MembershipFilter copy = (MembershipFilter) Snapshots.restore(store, "copy", snapshot);
    Specimen.assertHolds(Specimen.add(copy, 0, 1), 0, Golden.KEYS);
    assertThat(copy.approximateCount()).isCloseTo(Golden.KEYS, withinPercentage(10));
  }

  @ParameterizedTest
  @EnumSource
  void aSketchThatIsDeletedDuringItsSnapshotIsCopiedWhole(Specimen specimen) throws IOException {
    List<Object> answers = Specimen.answers(golden(specimen));
    byte[] snapshot = Snapshots.of(store, NAME, () -> store.delete(NAME));
    assertThat(Specimen.answers(Snapshots.restore(store, NAME, snapshot))).isEqualTo(answers);
  }

  @Test
  void aSketchOfSeveralBlocksComesBackCellForCell() throws IOException {
    Specimen.add(store.openOrCreate(NAME, CountMinSpec.ofSize(200_001, 3)), 0, 20_000);
    Snapshots.restore(store, "copy", Snapshots.of(store, NAME));
    assertThat(Bodies.of(fileOf("copy"))).isEqualTo(Bodies.of(fileOf(NAME)));
  }

  @Test
  void doubtAboutLostAddsTravelsWithTheSnapshot() throws IOException {
    Golden.install(Specimen.BLOOM, directory);
    editHeader(NAME, Header.WRITER_MARK_OFFSET, mark -> ReferenceReader.checked(0xB007));
    byte[] snapshot = Snapshots.of(store, NAME);
    assertThat(SketchStore.verifySnapshot(new ByteArrayInputStream(snapshot)).mayHaveLostAdds())
        .isTrue();
    assertThat(Snapshots.restore(store, "copy", snapshot).mayHaveLostAdds()).isTrue();
  }

  @Test
  void aSketchThatCouldNotBeRestoredDoesNotOverwriteItsLastSnapshot() throws IOException {
    Path sketch = Golden.install(Specimen.HLL, directory);
    Path file = scratch.resolve("backup");
    store.snapshot(NAME, file);
    byte[] damaged = Golden.bytes(Specimen.HLL);
    damaged[Header.LENGTH] = 1;
    Files.write(sketch, damaged);
    assertThatThrownBy(() -> store.snapshot(NAME, file)).isInstanceOf(SketchFormatException.class);
    store.restore(NAME, file);
    assertThat(Golden.asFormat1(sketch)).isEqualTo(Golden.bytes(Specimen.HLL));
  }

  @Test
  void aSnapshotNeverTakesThePlaceOfASketchOrADirectory() throws IOException {
    Path sketch = Golden.install(Specimen.BLOOM, directory);
    for (Path target :
        List.of(sketch, scratch, Files.createSymbolicLink(scratch.resolve("link"), sketch))) {
      assertThatIllegalArgumentException().isThrownBy(() -> store.snapshot(NAME, target));
    }
    assertThatThrownBy(() -> store.snapshot("missing", scratch.resolve("backup")))
        .isInstanceOf(NoSuchSketchException.class);
    assertThat(filesIn(scratch)).containsExactlyInAnyOrder(sketch, scratch.resolve("link"));
    assertThat(sketch).hasBinaryContent(Golden.bytes(Specimen.BLOOM));
  }

  @Test
  void aFullDiskIsNamedAndKeepsTheEarlierSnapshot() throws IOException {
    golden(Specimen.SCALABLE_BLOOM);
    try (SmallDisk disk = SmallDisk.mountIn(scratch)) {
      Path file = Files.writeString(disk.root().resolve("backup"), "earlier");
      Path ballast = disk.fill();
      assertDiskIsFull(() -> store.snapshot(NAME, file), file);
      assertThat(file).hasContent("earlier");
      assertThat(filesIn(disk.root())).containsExactlyInAnyOrder(file, ballast);
    }
  }

  @Test
  void aKillKeepsTheEarlierSnapshotAndTheNextOneRemovesWhatItLeft() throws Exception {
    golden(Specimen.BLOOM);
    Path backups = Files.createDirectory(scratch.resolve("backups"));
    Path monday = Files.writeString(backups.resolve("monday"), "earlier");
    Path tuesday = backups.resolve("tuesday");
    try (HaltedPuppet writer =
        HaltedPuppet.at(
            KillPoint.BEFORE_A_SNAPSHOTS_CHECKSUM,
            directory,
            NAME,
            "snapshot " + NAME + " " + monday)) {
      store.snapshot(NAME, tuesday);
      assertThat(filesIn(backups)).as("with the part of a paused writer").hasSize(3);
      writer.child().kill();
    }
    store.snapshot(NAME, tuesday);
    assertThat(monday).hasContent("earlier");
    assertThat(filesIn(backups)).containsExactlyInAnyOrder(monday, tuesday);
  }

  @Test
  void threadsThatWriteOneSnapshotAtOnceAllSucceed() throws Exception {
    golden(Specimen.BLOOM);
    Path file = Files.createDirectory(scratch.resolve("backups")).resolve("backup");
    Threads.run(
        3,
        thread -> {
          for (int i = 0; i < 20; i++) {
            store.snapshot(NAME, file);
            assertThat(SketchStore.verifySnapshot(file).kind()).isEqualTo("bloom");
          }
        });
    assertThat(filesIn(file.getParent())).containsExactly(file);
  }
}
