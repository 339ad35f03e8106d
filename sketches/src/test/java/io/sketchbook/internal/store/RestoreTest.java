package io.sketchbook.internal.store;

import static io.sketchbook.support.Specimen.NAME;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.fileformat.ReferenceReader;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.SnapshotHeader;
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
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RestoreTest extends SpecimenFixture {
  @ParameterizedTest
  @EnumSource
  void openHandlesMoveToTheRestoredSketch(Specimen specimen) throws IOException {
    Sketch writer = golden(specimen);
    List<Object> saved = Specimen.answers(writer);
    byte[] snapshot = Snapshots.of(store, NAME);
    try (SketchStore other = openAnother(directory).open();
        SketchStore readOnly = openAnother(directory).readOnly().open()) {
      Sketch reader = readOnly.open(NAME, Sketch.class);
      Specimen.add(writer, Golden.KEYS, (long) Golden.KEYS + specimen.adds(300));
      assertThat(Specimen.answers(reader)).isNotEqualTo(saved);
      other.restore(NAME, new ByteArrayInputStream(snapshot));
      assertThat(Specimen.answers(reader)).isEqualTo(saved).isEqualTo(Specimen.answers(writer));
      Specimen.add(writer, 5000, 5002);
      Specimen.assertHolds(other.open(NAME, Sketch.class), 5000, 5002);
    }
  }

  @ParameterizedTest
  @EnumSource
  void noCallFailsOrSeesAGapWhileRestoresGoOn(Specimen specimen) throws Exception {
    Sketch sketch = golden(specimen);
    byte[] snapshot = Snapshots.of(store, NAME);
    AtomicInteger restores = new AtomicInteger();
    Threads.run(
        2,
        thread -> {
          while (restores.get() < 5) {
            if (thread == 0) {
              store.restore(NAME, new ByteArrayInputStream(snapshot));
              restores.incrementAndGet();
            } else {
              Specimen.assertHolds(sketch, 0, specimen.adds(Golden.KEYS));
            }
          }
        });
  }

  /** Tries each byte near either end, and a sample of those between. */
  @ParameterizedTest
  @EnumSource
  void aChangedCutOrLengthenedSnapshotIsRefusedAndChangesNothing(Specimen specimen)
      throws IOException {
    Sketch sketch = golden(specimen);
    byte[] whole = Snapshots.of(store, NAME);
    byte[] before = Files.readAllBytes(fileOf(NAME));
    int stride = whole.length > 500_000 ? 49_999 : 499;
    for (int at = 0; at < whole.length; at++) {
      if (at < 40 || at >= whole.length - 9 || at % stride == 160) {
        byte[] changed = whole.clone();
        changed[at] ^= (byte) (1 << (at % 8));
        assertRefused(changed, "the snapshot");
        assertRefused(Arrays.copyOf(whole, at), "the snapshot");
      }
    }
    assertRefused(Arrays.copyOf(whole, whole.length + 1), "bytes after its end");
    assertRefused(before, "is not a snapshot");
    assertThat(filesIn(directory)).containsExactly(fileOf(NAME));
    assertThat(fileOf(NAME)).hasBinaryContent(before);
    Specimen.assertHolds(sketch, 0, specimen.adds(Golden.KEYS));
  }

  @Test
  void aShortSnapshotThatClaimsMoreThanTheDiskHoldsIsCalledShort() {
    byte[] snapshot = Golden.resource(Golden.SNAPSHOT);
    ByteBuffer.wrap(snapshot).put(SnapshotHeader.encode(1L << 50));
    assertRefused(snapshot, "cut short");
  }

  /** A size, a spare word and the checksum of its descriptor, in a snapshot whose own matches. */
  @ParameterizedTest
  @ValueSource(ints = {0, 5, 7})
  void aSnapshotWithADamagedLaterStageReplacesNothing(int word) throws IOException {
    Path file = Golden.install(Specimen.SCALABLE_BLOOM, directory);
    byte[] snapshot = Golden.resource(Golden.SNAPSHOT);
    int descriptor = 32 + (int) Specimen.SCALABLE_BLOOM.spec(Golden.KEYS).sizeInBytes();
    int end = snapshot.length - 8;
    ByteBuffer words =
        ByteBuffer.wrap(snapshot).order(LITTLE_ENDIAN).putLong(descriptor + 8 * word, 31);
    if (word < 7) {
      words.putLong(descriptor + 56, ReferenceReader.xxh3(snapshot, descriptor, descriptor + 56));
    }
    words.putLong(end, ReferenceReader.xxh3(snapshot, 32, end));
    assertThatThrownBy(() -> Snapshots.restore(store, NAME, snapshot))
        .isInstanceOf(SketchFormatException.class)
        .hasMessageContaining("stage");
    assertThat(file).hasBinaryContent(Golden.bytes(Specimen.SCALABLE_BLOOM));
  }

  @ParameterizedTest
  @EnumSource
  void aNewerVersionIsRefusedByName(Specimen specimen) throws IOException {
    Path file = Golden.install(specimen, directory);
    byte[] snapshot = Snapshots.of(store, NAME);
    snapshot[8] = 2;
    assertRefused(
        snapshot, "has format version 2, but this release reads versions up to 1; upgrade");
    editHeader(NAME, 8, versionAndKind -> versionAndKind | 3);
    assertThatThrownBy(() -> store.open(NAME, Sketch.class))
        .isInstanceOf(SketchFormatException.class)
        .hasMessageContaining(file + " has format version 3");
  }

  @Test
  void anotherKindIsReplacedOnlyIfItIsDamaged() throws IOException {
    Path file = Golden.install(Specimen.HLL, directory);
    byte[] snapshot = Golden.resource(Golden.SNAPSHOT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Snapshots.restore(store, NAME, snapshot))
        .withMessageContainingAll("hll", "scalable-bloom");
    assertThat(file).hasBinaryContent(Golden.bytes(Specimen.HLL));
    Files.write(file, new byte[6]);
    Specimen.assertHolds(Snapshots.restore(store, NAME, snapshot), 0, Golden.KEYS);
  }

  @ParameterizedTest
  @EnumSource
  void aDiskThatFillsBeforeOrDuringARestoreKeepsTheOldSketch(Specimen specimen) throws IOException {
    golden(specimen);
    byte[] snapshot = Snapshots.of(store, NAME);
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore small = openAnother(disk.root()).open()) {
      Sketch old = Specimen.add(small.openOrCreate(NAME, specimen.spec(500)), 5000, 5002);
      Path file = disk.root().resolve(NAME + ".sketch");
      InputStream filling =
          new ByteArrayInputStream(snapshot) {
            @Override
            public int readNBytes(byte[] bytes, int offset, int length) {
              if (pos == SnapshotHeader.LENGTH) {
                assertThatCode(disk::fill).doesNotThrowAnyException();
              }
              return super.readNBytes(bytes, offset, length);
            }
          };
      assertDiskIsFull(() -> small.restore(NAME, filling), file);
      assertDiskIsFull(() -> Snapshots.restore(small, NAME, snapshot), file);
      assertThat(filesIn(disk.root()))
          .containsExactlyInAnyOrder(file, disk.root().resolve("ballast"));
      Specimen.assertHolds(old, 5000, 5002);
    }
  }

  /** Once the draft is written, and once its coming has been announced. */
  @ParameterizedTest
  @EnumSource(names = {"BEFORE_A_SNAPSHOTS_CHECKSUM", "BEFORE_THE_RENAME"})
  void aKillKeepsTheOldSketchAndLeavesNothing(KillPoint point) throws Exception {
    Sketch sketch = golden(Specimen.BLOOM_WITH_CLAIMS);
    Path file = scratch.resolve("backup");
    store.snapshot(NAME, file);
    Specimen.add(sketch, 5000, 5050);
    try (HaltedPuppet restorer =
        HaltedPuppet.at(point, directory, NAME, "restore " + NAME + " " + file)) {
      Specimen.add(sketch, 5050, 5100);
      restorer.child().kill();
    }
    Specimen.assertHolds(sketch, 5000, 5100);
    reopenStore();
    Specimen.assertHolds(store.open(NAME, Sketch.class), 5000, 5100);
    assertThat(filesIn(directory)).containsExactly(fileOf(NAME));
  }

  private void assertRefused(byte[] snapshot, String message) {
    for (Consumer<InputStream> reader :
        List.<Consumer<InputStream>>of(
            SketchStore::verifySnapshot, in -> store.restore(NAME, in))) {
      assertThatThrownBy(() -> reader.accept(new ByteArrayInputStream(snapshot)))
          .isInstanceOf(SketchFormatException.class)
          .hasMessageContaining(message);
    }
  }
}
