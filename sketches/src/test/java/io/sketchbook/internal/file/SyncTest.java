package io.sketchbook.internal.file;

import static io.sketchbook.support.Specimen.NAME;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.CountMin;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.SpecimenFixture;
import io.sketchbook.testkit.Commands;
import io.sketchbook.testkit.Mount;
import io.sketchbook.testkit.SmallDisk;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks the kernel which pages of a mapping have yet to reach the disk. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class SyncTest extends SpecimenFixture {
  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "RING")
  void syncAndCloseLeaveNoDirtyPage(Specimen specimen) throws IOException {
    requireADisk();
    Sketch sketch = store.openOrCreate(NAME, specimen.spec(5000));
    Sketch second = Specimen.add(store.open(NAME, Sketch.class), 0, 1);
    long keys = 0;
    for (Runnable call : List.<Runnable>of(sketch::sync, store::sync, second::close)) {
      keys = addUntilDirty(sketch, keys);
      call.run();
      assertThat(isDirty()).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHandleAndAStoreThatAddedNothingSyncTheAddsOfOthers(boolean isReadOnly) throws IOException {
    requireADisk();
    Sketch writer = store.countMin(NAME, 0.01, 0.01);
    try (SketchStore idle =
        isReadOnly ? SketchStore.openReadOnly(directory) : SketchStore.open(directory)) {
      Sketch reader = idle.open(NAME, Sketch.class);
      long keys = 0;
      for (Runnable call : List.<Runnable>of(reader::sync, idle::sync)) {
        keys = addUntilDirty(writer, keys);
        call.run();
        assertThat(isDirty()).isFalse();
      }
    }
  }

  @Test
  void anEvictedSketchIsSyncedWithItsStoreAndByItsHandleWhereverItHasMoved() throws IOException {
    requireADisk();
    try (SketchStore small = openAnother(directory).maxMappedSketches(1).open()) {
      CountMin evicted = small.countMin("staged", 0.01, 0.01);
      evicted.add(-1);
      small.hyperLogLog("other");
      store.replace(NAME, "staged");
      Sketch witness = store.open(NAME, Sketch.class);
      long keys = 0;
      for (Runnable call : List.<Runnable>of(small::sync, evicted::close)) {
        keys = addUntilDirty(witness, keys);
        call.run();
        assertThat(isDirty()).isFalse();
      }
    }
  }

  /** A page that a sync has cleaned is counted again when the next add dirties it. */
  @Test
  void evictingASketchAndMappingItAgainWritesNothing() throws IOException {
    requireADisk();
    try (SketchStore small = openAnother(directory).maxMappedSketches(1).open()) {
      List<CountMin> two = List.of(small.countMin("a", 0.1, 0.1), small.countMin("b", 0.1, 0.1));
      long before = ThisProcess.bytesDirtied();

      for (int miss = 0; miss < 1000; miss++) {
        two.get(miss % 2).add("key");
      }

      assertThat(ThisProcess.bytesDirtied() - before).isLessThan(200 * 4096);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFewAddsToALargeFilterDirtyLittleOfIt(boolean restored) throws IOException {
    requireADisk();
    BloomFilter filter = store.openOrCreate(NAME, BloomSpec.ofSize(32 << 20, 25_000_000));
    if (restored) {
      store.copy(NAME, filter);
    }
    filter.add(-1);
    filter.sync();
    long before = ThisProcess.bytesDirtied();

    LongStream.range(0, 10).forEach(filter::add);

    assertThat(ThisProcess.bytesDirtied() - before).isBetween(4096L, 10L * (128 << 10));
  }

  @Test
  void aStoreThatAsksForHugePagesGetsThemWhereAPlainWriteWould() throws IOException {
    requireADisk();
    Path plain = scratch.resolve("plain");
    try (FileChannel file = FileChannel.open(plain, CREATE_NEW, READ, WRITE)) {
      file.write(ByteBuffer.allocate(4 << 20));
      file.force(true);
      long before = ThisProcess.bytesDirtied();
      file.write(ByteBuffer.allocate(1), 0);
      assumeTrue(ThisProcess.bytesDirtied() - before >= 2 << 20, "no huge pages for files here");
    }
    try (SketchStore huge = openAnother(directory).hugePages().open()) {
      BloomFilter filter = huge.openOrCreate(NAME, BloomSpec.ofSize(32 << 20, 25_000_000));
      filter.add(-1);
      filter.sync();
      long before = ThisProcess.bytesDirtied();

      LongStream.range(0, 10).forEach(filter::add);

      assertThat(ThisProcess.bytesDirtied() - before).isGreaterThanOrEqualTo(2 << 20);
    }
  }

  @Test
  void aLastingFailureOfTheBackgroundSyncIsLoggedOnceAndOtherSketchesAreStillSynced()
      throws Exception {
    requireADisk();
    List<LogRecord> logged = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger(SketchStore.class.getName());
    logger.setFilter(record -> !logged.add(record));
    SketchStore synced = openAnother(directory).syncEvery(Duration.ofMillis(5)).open();
    try {
      synced.hyperLogLog("removed").add(1);
      Sketch healthy = synced.countMin(NAME, 0.01, 0.01);
      Files.delete(fileOf("removed"));
      Threads.await("the failure is logged", () -> !logged.isEmpty());
      for (int round = 0; round < 5; round++) {
        Specimen.add(healthy, 0, 100);
        Threads.await("the pages are clean", () -> !isDirty());
      }

      assertThat(logged).hasSize(1);
      assertThat(logged.get(0).getThrown()).hasMessageContaining("removed.sketch");
    } finally {
      assertThatThrownBy(synced::close).isInstanceOf(NoSuchSketchException.class);
      logger.setFilter(null);
    }
  }

  /** The kernel would write the pages by itself, but only after 30 seconds. */
  @Test
  @Timeout(25)
  void theBackgroundThreadSyncsAgainAndAgain() throws Exception {
    requireADisk();
    addUntilDirty(store.countMin(NAME, 0.01, 0.01), 0);
    try (SketchStore synced = openAnother(directory).syncEvery(Duration.ofMillis(20)).open()) {
      Sketch sketch = synced.countMin(NAME, 0.01, 0.01);
      for (int round = 0; round < 3; round++) {
        Specimen.add(sketch, 0, 100);
        Threads.await("the pages are clean", () -> !isDirty());
      }
    }
  }

  @Test
  void closingEndsTheThreadWithoutWaitingForItsNextRound() throws Exception {
    SketchStore synced = openAnother(directory).syncEvery(Duration.ofDays(1)).open();
    assertThat(syncThreads()).singleElement().matches(Thread::isDaemon);
    synced.close();
    Threads.await("the thread has ended", () -> syncThreads().isEmpty());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> openAnother(directory).syncEvery(Duration.ZERO))
        .withMessageContaining("interval");
  }

  /** Behind FUSE, a file with holes on a full disk takes adds and fails only to write them back. */
  @Test
  void aFailedSyncIsReportedByEveryLaterOneAndByClose() throws IOException {
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        Mount mount = Mount.fuse("local", disk.root(), scratch.resolve("fuse"));
        SketchStore failing = SketchStore.open(mount.root())) {
      BloomFilter filter = failing.bloom(NAME, 100_000, 0.01);
      Commands.runOrSkip(List.of("fallocate", "--dig-holes", disk.root() + "/" + NAME + ".sketch"));
      Path ballast = disk.fill();
      Keys.add(filter, 0, 1000);
      assertThatThrownBy(filter::sync)
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining(NAME);
      Files.delete(ballast);
      for (ThrowingCallable call :
          List.<ThrowingCallable>of(filter::sync, failing::sync, failing::close)) {
        assertThatThrownBy(call).hasMessageContaining("an earlier sync failed");
      }
    }
  }

  private void requireADisk() throws IOException {
    assumeFalse(
        Files.getFileStore(directory).type().equals("tmpfs"), "a tmpfs never cleans a page");
  }

  /** Anyone may sync the machine at any moment, so this takes more than one try now and then. */
  private long addUntilDirty(Sketch sketch, long from) throws IOException {
    long next = from;
    do {
      Specimen.add(sketch, next, next + 100);
      next += 100;
    } while (!isDirty() && next < from + 1000);
    assertThat(next).as("adds until a page is dirty").isLessThan(from + 1000);
    return next;
  }

  private boolean isDirty() throws IOException {
    boolean ours = false;
    for (String line : Files.readAllLines(Path.of("/proc/self/smaps"), ISO_8859_1)) {
      if (!Character.isUpperCase(line.charAt(0))) {
        ours = line.endsWith(fileOf(NAME).toString());
      } else if (ours && line.contains("_Dirty:") && !line.endsWith(" 0 kB")) {
        return true;
      }
    }
    return false;
  }

  private static List<Thread> syncThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("sketchbook-sync"))
        .toList();
  }
}
