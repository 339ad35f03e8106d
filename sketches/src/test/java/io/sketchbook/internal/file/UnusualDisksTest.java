package io.sketchbook.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.HashRing;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.SpecimenFixture;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.Commands;
import io.sketchbook.testkit.Mount;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.ThisProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores in a container's image, on file systems without a size, and made by a sparse copy. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class UnusualDisksTest extends StoreFixture {
  private static final String NAME = "filter";
  private static final BloomSpec SPEC = BloomSpec.of(2_000_000, 0.01);

  @Test
  void aReaderOfAStoreInAnImageSeesEveryAddAtOnce() throws IOException {
    store.openOrCreate(NAME, SPEC).add(-1);
    try (Mount overlay = bakeIntoImage();
        SketchStore reading = SketchStore.openReadOnly(overlay.root());
        SketchStore writing = SketchStore.open(overlay.root())) {
      BloomFilter reader = reading.open(NAME, BloomFilter.class);
      assertThat(reader.mightContain(-1)).isTrue();

      BloomFilter writer = writing.open(NAME, BloomFilter.class);

      assertThat(LongStream.range(0, 1000))
          .allMatch(key -> writer.add(key) && reader.mightContain(key));
    }
  }

  @Test
  void aReaderOfAStoreInAnImageSeesDeletesAndChangesOfARing() throws IOException {
    store.openOrCreate(NAME, SPEC);
    store.hashRing("ring", List.of("a"));
    try (Mount overlay = bakeIntoImage();
        SketchStore reading = SketchStore.openReadOnly(overlay.root());
        SketchStore writing = SketchStore.open(overlay.root())) {
      BloomFilter filter = reading.open(NAME, BloomFilter.class);
      HashRing ring = reading.open("ring", HashRing.class);

      writing.delete(NAME);
      assertThatThrownBy(() -> filter.mightContain(1)).isInstanceOf(NoSuchSketchException.class);
      writing.open("ring", HashRing.class).addNode("b");
      assertThat(ring.nodes()).containsExactly("a", "b");
    }
  }

  @Test
  void queriesOfAStoreInAnImageAllocateNothing() throws IOException {
    List<String> names = List.of("a", "b", "c");
    names.forEach(name -> store.bloom(name, 100, 0.01));
    try (Mount overlay = bakeIntoImage();
        SketchStore reading = SketchStore.openReadOnly(overlay.root())) {
      List<BloomFilter> filters =
          names.stream().map(name -> reading.open(name, BloomFilter.class)).toList();

      long allocated =
          ThisProcess.steadyAllocation(
              n -> {
                filters.get((int) (n % 3)).mightContain(n);
                if (n % 500 == 0) {
                  LockSupport.parkNanos(2_000_000);
                }
              });

      assertThat(allocated).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({"ramfs, rw", "tmpfs, size=0"})
  void aFileSystemWithoutASizeIsNotFull(String type, String options) throws IOException {
    try (Mount mount = Mount.at(scratch.resolve(type), "mount", "-t", type, "-o", options, type);
        SketchStore unlimited = SketchStore.open(mount.root())) {
      ScalableBloomFilter filter = unlimited.scalableBloom(NAME, 100, 1e-9);
      Keys.add(filter, 0, 5000);
      Snapshots.restore(unlimited, NAME, Snapshots.of(unlimited, NAME));

      assertThat(filter.stages()).isGreaterThan(1);
      assertThat(Keys.found(filter, 0, 5000)).isEqualTo(5000);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aSparseCopyOnAFullDiskIsRefusedForWritingUntilThereIsRoom(int format) throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore copied = SketchStore.open(disk.root())) {
      Path file = copySparsely(format, disk);
      Path ballast = disk.fill();

      SpecimenFixture.assertDiskIsFull(
          () -> Keys.add(copied.open(NAME, BloomFilter.class), 0, 10_000), file);
      Files.delete(ballast);
      assertThat(copied.open(NAME, BloomFilter.class).mightContain(-1)).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aSparseCopyThatCannotFitIsRefusedBeforeItTakesTheSpace(int format) throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore copied = SketchStore.open(disk.root())) {
      Path file = copySparsely(format, disk);
      long free = SPEC.sizeInBytes() / 2;
      disk.fillAllBut(free);

      SpecimenFixture.assertDiskIsFull(() -> copied.open(NAME, BloomFilter.class), file);

      assertThat(disk.root().toFile().getUsableSpace()).isGreaterThan(free * 9 / 10);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aCopyOfZerosWithoutHolesOpensOnANearlyFullDisk(int format) throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore copied = SketchStore.open(disk.root())) {
      Path file = copySparsely(format, disk);
      Files.write(file, Files.readAllBytes(file));
      disk.fillAllBut(SPEC.sizeInBytes() / 10);

      assertThat(copied.open(NAME, BloomFilter.class).add(1)).isTrue();
    }
  }

  @Test
  void aSparseCopyThatWasOpenedTakesAddsAfterTheDiskHasFilled() throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        SketchStore copied = SketchStore.open(disk.root())) {
      copySparsely(2, disk);
      BloomFilter filter = copied.open(NAME, BloomFilter.class);
      disk.fill();

      Keys.add(filter, 0, 10_000);

      assertThat(Keys.found(filter, -1, 10_000)).isEqualTo(10_001);
    }
  }

  private Mount bakeIntoImage() throws IOException {
    store.close();
    return Mount.overlay(directory, scratch, scratch.resolve("merged"), "rw");
  }

  private Path copySparsely(int format, SmallDisk disk) throws IOException {
    try (BloomFilter filter = store.openOrCreate(NAME, SPEC)) {
      filter.add(-1);
    }
    if (format == 1) {
      Files.write(fileOf(NAME), Golden.asFormat1(fileOf(NAME)));
    }
    Path copy = disk.root().resolve(fileOf(NAME).getFileName());
    Commands.run(List.of("cp", "--sparse=always", fileOf(NAME).toString(), copy.toString()));
    return copy;
  }
}
