package io.sketchbook.internal.distinct;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.SketchStore;
import io.sketchbook.fileformat.ReferenceGroups;
import io.sketchbook.format.internal.Descriptors;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.support.Visits;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Simulates a power loss. Each page is left as it is or put back to what it was at the last sync,
 * and the writer's mark becomes that of another boot. So links lead to zeros, and cursors are old.
 */
@Tag("slow")
class KeyedPowerLossTest extends StoreFixture {
  private static final int PAGE = 4096;
  private static final int ROUND = 6000;

  /** What is first done to the file after the reboot. */
  enum Recovery {
    ADD,
    MERGE,
    DISMISS,
    OPEN_AND_CLOSE,
    SNAPSHOT_BY_A_READER
  }

  /** The power fails twice, the second time in a file that has the scars of the first. */
  @ParameterizedTest
  @EnumSource
  void syncedAddsStayAndLaterOnesOverwriteNothing(Recovery recovery) throws IOException {
    SplittableRandom random = new SplittableRandom(recovery.name().hashCode());
    KeyedHyperLogLog durable = Visits.add(open("durable"), 0, ROUND);
    KeyedHyperLogLog sketch = Visits.add(open("first"), 0, ROUND);
    for (long loss = 1; loss <= 2; loss++) {
      String name = "after loss " + loss;
      long next = 2 * loss * ROUND;
      sketch.sync();
      byte[] synced = Files.readAllBytes(fileOf(sketch.name()));
      Visits.add(sketch, next - ROUND, next);
      Files.write(fileOf(name), mix(synced, Files.readAllBytes(fileOf(sketch.name())), random));
      reboot(name);

      try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
        KeyedHyperLogLog reader = readOnly.open(name, KeyedHyperLogLog.class);
        assertThat(readOnly.verify(name).mayHaveLostAdds()).isTrue();
        Visits.assertHolds(reader, durable);
        Visits.assertHolds(sketch, reader);
        assertThat(Visits.lacking(reader, sketch)).as("groups that lost adds").isNotEmpty();
        Visits.add(durable, next, next + ROUND);
        recover(recovery, name, readOnly);
      }
      sketch = Visits.addInBatches(open(name), next, next + ROUND);
      Visits.assertHolds(sketch, durable);
      assertThat(sketch.mayHaveLostAdds()).isEqualTo(recovery != Recovery.DISMISS);
    }
    for (KeyedHyperLogLog each : List.of(sketch, durable)) {
      Visits.add(Visits.add(each, ROUND, 2 * ROUND), 3 * ROUND, 4 * ROUND);
    }
    Visits.assertAlike(sketch, durable);
  }

  private void recover(Recovery recovery, String name, SketchStore readOnly) {
    switch (recovery) {
      case ADD -> Visits.add(open(name), 0, 1);
      case MERGE -> store.merge(name, List.of("durable"));
      case DISMISS -> store.dismissLostAdds(name);
      case OPEN_AND_CLOSE -> {
        try (SketchStore passing = SketchStore.open(directory)) {
          passing.open(name, KeyedHyperLogLog.class).sync();
        }
      }
      case SNAPSHOT_BY_A_READER -> Snapshots.restore(store, name, Snapshots.of(readOnly, name));
    }
  }

  /** Growth has synced the header, and each new extent while it had nothing but its descriptor. */
  private static byte[] mix(byte[] synced, byte[] cached, SplittableRandom random) {
    byte[] old = Arrays.copyOf(synced, cached.length);
    System.arraycopy(cached, 0, old, 0, Header.LENGTH);
    for (long descriptor : new ReferenceGroups(cached).descriptors()) {
      System.arraycopy(cached, (int) descriptor, old, (int) descriptor, Descriptors.BYTES);
    }
    for (int page = 0; page < old.length; page += PAGE) {
      if (random.nextBoolean()) {
        System.arraycopy(cached, page, old, page, PAGE);
      }
    }
    return old;
  }

  private KeyedHyperLogLog open(String name) {
    return store.openOrCreate(name, Visits.SPEC);
  }
}
