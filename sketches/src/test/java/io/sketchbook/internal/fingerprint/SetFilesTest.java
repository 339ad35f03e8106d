package io.sketchbook.internal.fingerprint;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.SpecimenFixture;
import io.sketchbook.testkit.SmallDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A set whose successor cannot be made, or is damaged. */
@Tag("slow")
class SetFilesTest extends SpecimenFixture {
  private static final String NAME = "set";

  enum Damage {
    MISSING,
    CUT_SHORT,
    OF_ANOTHER_SET,
    ITS_OWN_SUCCESSOR
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void aFullDiskRefusesNewKeysLosesNoneAndIsForgottenOnceThereIsRoom(int keysPerCall)
      throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch)) {
      Path file = disk.root().resolve(NAME + ".sketch");
      try (SketchStore small = SketchStore.open(disk.root())) {
        FingerprintSet set = small.fingerprintSet(NAME);
        Path ballast = disk.fill();
        AtomicLong next = new AtomicLong();
        assertDiskIsFull(
            () -> {
              for (long key = 0; key < 100_000; key = next.addAndGet(keysPerCall)) {
                long wins =
                    keysPerCall > 1 ? Keys.add(set, key, key + keysPerCall) : set.add(key) ? 1 : 0;
                assertThat(wins).isEqualTo(keysPerCall);
              }
            },
            file);
        long held = next.get();
        assertThat(held).isGreaterThan(45_000);
        assertThat(Keys.found(set, 0, 100_000)).isEqualTo(held);
        assertThat(Keys.add(set, 0, held)).isZero();
        assertThat(set.remove(0)).isTrue();
        set.sync();

        Files.delete(ballast);
        assertThat(Keys.add(set, 1, 100_000)).isEqualTo(100_000 - held);
        assertThat(Keys.found(set, 0, 100_000)).isEqualTo(99_999);
      }
      assertThat(filesIn(disk.root())).containsExactly(file);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDamagedSuccessorIsAFormatErrorAndTheSetCanBeDeleted(Damage damage) throws IOException {
    store.fingerprintSet(NAME).add(1);
    store.fingerprintSet("other");
    store.close();
    long id = Header.successorId(7);
    byte[] heir = Files.readAllBytes(fileOf(damage == Damage.OF_ANOTHER_SET ? "other" : NAME));
    ByteBuffer.wrap(heir)
        .order(LITTLE_ENDIAN)
        .putLong(Header.SUCCESSOR_OFFSET, damage == Damage.ITS_OWN_SUCCESSOR ? id : 0);
    editHeader(NAME, Header.SUCCESSOR_OFFSET, none -> id);
    if (damage != Damage.MISSING) {
      Files.write(
          Files.createDirectories(directory.resolve(".successors")).resolve("%016x".formatted(id)),
          damage == Damage.CUT_SHORT ? Arrays.copyOf(heir, 8192) : heir);
    }
    reopenStore();

    assertThat(
            List.<ThrowingCallable>of(
                () -> store.verify(NAME),
                () -> store.fingerprintSet(NAME).mightContain(1),
                () -> store.fingerprintSet(NAME).add(2),
                () -> Snapshots.of(store, NAME)))
        .allSatisfy(
            call ->
                assertThatThrownBy(call)
                    .isInstanceOf(SketchFormatException.class)
                    .hasMessageContaining(directory.toString()));
    assertThat(store.delete(NAME)).isTrue();
    assertThat(filesIn(directory)).containsExactly(fileOf("other"));
  }
}
