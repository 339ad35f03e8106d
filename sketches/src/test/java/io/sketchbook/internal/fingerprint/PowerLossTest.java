package io.sketchbook.internal.fingerprint;

import static io.sketchbook.support.DueSet.END;
import static io.sketchbook.support.DueSet.REMOVED;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.format.internal.Header;
import io.sketchbook.support.DueSet;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Puppet;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Simulates a power loss in mid-rebuild. All writers are killed, each page is left as it is or put
 * back to what it was at the last sync, and the writer's mark becomes that of another boot.
 */
@Tag("stress")
class PowerLossTest extends MidRebuildFixture {
  private static final int PAGE = 4096;
  private static final int LOSSES = 12;

  @ParameterizedTest
  @MethodSource("beforeThePromotion")
  void whatWasSyncedBeforeTheRebuildSurvives(KillPoint point) throws Exception {
    Map<Path, byte[]> synced = readTables();
    try (HaltedPuppet rebuilder = rebuilderAt(point)) {
      // The rebuilder synced its mark before its first add.
      byte[] now = Files.readAllBytes(fileOf(NAME));
      int mark = Header.WRITER_MARK_OFFSET;
      System.arraycopy(now, mark, synced.get(fileOf(NAME)), mark, Long.BYTES);
      rebuilder.child().kill();
    }
    assertEveryLossKeeps(synced, REMOVED, END);
  }

  @ParameterizedTest
  @MethodSource("onceTheSuccessorIsNamed")
  void whatWasSyncedInMidRebuildSurvives(KillPoint point) throws Exception {
    Map<Path, byte[]> synced;
    try (HaltedPuppet rebuilder = rebuilderAt(point);
        ChildJvm writer = ChildJvm.start(ChildJvm.mapping(0), Puppet.class, directory, NAME)) {
      Puppet.ask(writer, "removeEach 0 " + 2 * REMOVED);
      Puppet.ask(writer, "add " + END + " 60000");
      Puppet.ask(writer, "sync");
      synced = readTables();
      if (point == KillPoint.NAMED_BUT_NOT_COPIED) {
        rebuilder.goOnTo(KillPoint.HALF_COPIED);
      }
      Puppet.ask(writer, "add 60000 " + GROWN);
      Puppet.ask(writer, "removeEach 60000 61000");
    }
    assertEveryLossKeeps(synced, 2 * REMOVED, 60_000);
  }

  private void assertEveryLossKeeps(Map<Path, byte[]> synced, long from, long to)
      throws IOException {
    Map<Path, byte[]> cached = readTables();
    for (int seed = 0; seed < LOSSES; seed++) {
      losePower(synced, cached, new SplittableRandom(seed));
      try (SketchStore reader = SketchStore.openReadOnly(directory)) {
        reader.verify(NAME);
        FingerprintSet set = reader.open(NAME, FingerprintSet.class);
        DueSet.assertHolds(set, from, to);
        assertThat(set.mayHaveLostAdds()).as("the alarm, with seed %d", seed).isTrue();
      }
    }
    reopenStore();
    FingerprintSet set = store.fingerprintSet(NAME);
    long absent = GROWN - from - Keys.found(set, from, GROWN);
    assertThat(Keys.add(set, from, GROWN)).isEqualTo(absent);
    store.close();
    DueSet.assertTheNextWriterFinishes(directory, NAME, GROWN);
    reopenStore();
    DueSet.assertHolds(store.fingerprintSet(NAME), from, GROWN);
    assertThat(store.fingerprintSet(NAME).mayHaveLostAdds()).as("the alarm lasts").isTrue();
  }

  private void losePower(
      Map<Path, byte[]> synced, Map<Path, byte[]> cached, SplittableRandom random)
      throws IOException {
    for (Map.Entry<Path, byte[]> table : cached.entrySet()) {
      byte[] bytes = table.getValue().clone();
      byte[] old = synced.getOrDefault(table.getKey(), asBuilt(bytes));
      for (int page = 0; page < bytes.length; page += PAGE) {
        if (random.nextBoolean()) {
          System.arraycopy(old, page, bytes, page, PAGE);
        }
      }
      Files.write(table.getKey(), bytes, WRITE);
    }
    reboot();
  }

  /** Of a new successor, only the length and a header that names no other were synced. */
  private static byte[] asBuilt(byte[] table) {
    byte[] built = Arrays.copyOf(Arrays.copyOf(table, Header.LENGTH), table.length);
    Arrays.fill(built, Header.SUCCESSOR_OFFSET, Header.SUCCESSOR_OFFSET + Long.BYTES, (byte) 0);
    return built;
  }

  private Map<Path, byte[]> readTables() throws IOException {
    Map<Path, byte[]> tables = new TreeMap<>();
    for (Path table : tables()) {
      tables.put(table, Files.readAllBytes(table));
    }
    return tables;
  }
}
