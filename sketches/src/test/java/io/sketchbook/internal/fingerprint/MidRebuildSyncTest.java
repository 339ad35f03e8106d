package io.sketchbook.internal.fingerprint;

import static io.sketchbook.support.DueSet.END;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.sketchbook.FingerprintSet;
import io.sketchbook.SketchStore;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import io.sketchbook.support.HaltedPuppet;
import io.sketchbook.support.Keys;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Puppet;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Asks the kernel which files of a chain have pages that have yet to reach the disk. */
@EnabledOnOs(OS.LINUX)
@Tag("stress")
class MidRebuildSyncTest extends MidRebuildFixture {
  private long nextKey = GROWN;

  @BeforeEach
  void requireADisk() throws IOException {
    assumeFalse(
        Files.getFileStore(directory).type().equals("tmpfs"), "a tmpfs never cleans a page");
  }

  @ParameterizedTest
  @MethodSource("duringTheCopy")
  void everySyncAndAWritersCloseCleanTheWholeChain(KillPoint point) throws Exception {
    try (SketchStore idle = SketchStore.open(directory);
        SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      FingerprintSet bystander = idle.fingerprintSet(NAME);
      FingerprintSet reader = readOnly.open(NAME, FingerprintSet.class);
      try (HaltedPuppet rebuilder = rebuilderAt(point)) {
        FingerprintSet set = store.fingerprintSet(NAME);
        Keys.add(set, END, GROWN);
        awaitOwnRebuilds();
        assertThat(tables()).hasSizeGreaterThan(2);
        for (Runnable call :
            List.<Runnable>of(
                bystander::sync, idle::sync, reader::sync, set::sync, store::sync, set::close)) {
          addUntilDirty(set);
          call.run();
          assertThat(dirtyTables()).isEmpty();
        }
        rebuilder.child().kill();
      }
    }
  }

  @Test
  void aProcessThatNeverMappedTheSuccessorSyncsIt() throws Exception {
    try (ChildJvm bystander = ChildJvm.start(ChildJvm.mapping(0), Puppet.class, directory, NAME)) {
      assertThat(Puppet.ask(bystander, "found 0 1")).isEqualTo("0");
      try (HaltedPuppet rebuilder = rebuilderAt(KillPoint.HALF_COPIED)) {
        addUntilDirty(store.fingerprintSet(NAME));
        assertThat(Puppet.ask(bystander, "sync")).isEqualTo("synced");
        assertThat(dirtyTables()).isEmpty();
        assertThat(Path.of("/proc", Long.toString(bystander.process().pid()), "maps"))
            .content(ISO_8859_1)
            .doesNotContain(".successors");
        rebuilder.child().kill();
      }
    }
  }

  /**
   * The writer adds after the promoter's sync, and makes no call between the rename and its close.
   */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWritersCloseCleansTheFileThatAnotherProcessPromoted(boolean closesTheStore)
      throws Exception {
    try (HaltedPuppet rebuilder = rebuilderAt(KillPoint.COPIED_BUT_NOT_PROMOTED)) {
      FingerprintSet set = store.fingerprintSet(NAME);
      set.add(END);
      rebuilder.goOnTo(KillPoint.BEFORE_THE_RENAME);
      addUntilDirty(set);
      rebuilder.child().signal("CONT");
      rebuilder.debugger().runTo(KillPoint.JUST_PROMOTED.step(), 1);
      assertThat(tables()).containsExactly(fileOf(NAME));

      (closesTheStore ? store : (AutoCloseable) set).close();

      assertThat(dirtyTables()).isEmpty();
    }
  }

  /** Anyone may sync the machine at any moment, so this takes more than one try now and then. */
  private void addUntilDirty(FingerprintSet set) throws Exception {
    for (int tries = 0;
        tries == 0 || dirtyTables().stream().allMatch(fileOf(NAME)::equals);
        tries++) {
      assertThat(tries).as("tries until a successor is dirty").isLessThan(10);
      Keys.add(set, nextKey, nextKey + 100);
      nextKey += 100;
      awaitOwnRebuilds();
    }
  }

  private List<Path> dirtyTables() throws IOException {
    List<Path> dirty = new ArrayList<>();
    for (Path table : tables()) {
      if (dirtyKilobytes(table) > 0) {
        dirty.add(table);
      }
    }
    return dirty;
  }

  private static long dirtyKilobytes(Path table) throws IOException {
    try (WordFile file = WordFile.open(table, false);
        Words words = file.map(0, Files.size(table))) {
      for (long offset = 0, end = Files.size(table); offset < end; offset += 4096) {
        words.getVolatile(offset); // The kernel tells only of pages that are mapped in.
      }
      boolean ours = false;
      long kilobytes = 0;
      for (String line : Files.readAllLines(Path.of("/proc/self/smaps"), ISO_8859_1)) {
        if (!Character.isUpperCase(line.charAt(0))) {
          ours = line.endsWith(table.toString());
        } else if (ours && line.contains("_Dirty:")) {
          kilobytes += Long.parseLong(line.replaceAll("\\D", ""));
        }
      }
      return kilobytes;
    }
  }
}
