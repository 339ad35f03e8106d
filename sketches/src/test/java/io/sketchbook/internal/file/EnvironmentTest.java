package io.sketchbook.internal.file;

import static io.sketchbook.support.Specimen.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.Specimen;
import io.sketchbook.support.SpecimenFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Commands;
import io.sketchbook.testkit.Mount;
import io.sketchbook.testkit.SmallDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mounts, modes and users. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class EnvironmentTest extends SpecimenFixture {
  private static final int GROUP = 61_000;

  @Test
  void aNetworkFileSystemIsRefusedForWritingAndCanBeRead() throws IOException {
    List<Object> answers = Specimen.answers(golden(Specimen.SCALABLE_BLOOM));
    try (Mount mount = Mount.fuse("sshfs", directory, scratch.resolve("remote"))) {
      assertRefused(mount.root());
      assertRefused(mount.root().resolve("not/yet/there"));
      assertRefused(Files.createSymbolicLink(scratch.resolve("link"), mount.root()));
      assertThat(directory.resolve("not")).doesNotExist();
      try (SketchStore remote = SketchStore.openReadOnly(mount.root())) {
        assertThat(Specimen.answers(remote.open(NAME, Sketch.class))).isEqualTo(answers);
      }
    }
  }

  /** An automounter puts the network file system on top of a mount of its own. */
  @Test
  void theTopmostOfStackedMountsDecides() throws IOException {
    Path empty = Files.createDirectory(scratch.resolve("empty"));
    try (SmallDisk below = SmallDisk.mountIn(scratch);
        Mount remote = Mount.fuse("sshfs", empty, below.root())) {
      assertRefused(remote.root());
      try (Mount local = Mount.fuse("local", directory, remote.root());
          SketchStore writable = SketchStore.open(local.root())) {
        assertThat(writable.bloom(NAME, 10, 0.01).add(1)).isTrue();
      }
    }
  }

  /** The files are copied while open for writing, so a reader has a mark that it could clear. */
  @ParameterizedTest
  @EnumSource
  void aReadOnlyMountServesQueriesSnapshotsAndVerify(Specimen specimen) throws IOException {
    List<Object> answers = Specimen.answers(golden(specimen));
    Path bare = Files.createDirectory(scratch.resolve("bare"));
    Files.copy(fileOf(NAME), bare.resolve(NAME + ".sketch"));
    try (Mount mount = Mount.readOnly(bare, scratch.resolve("frozen"));
        SketchStore frozen =
            openAnother(mount.root()).readOnly().syncEvery(Duration.ofMillis(1)).open()) {
      assertThat(Specimen.answers(frozen.open(NAME, Sketch.class))).isEqualTo(answers);
      assertThat(frozen.verify(NAME)).isEqualTo(store.verify(NAME));
      assertThat(Snapshots.of(frozen, NAME)).isEqualTo(Snapshots.of(store, NAME));
      frozen.sync();
      assertThatThrownBy(() -> Snapshots.restore(frozen, NAME, Snapshots.of(store, NAME)))
          .isInstanceOf(UnsupportedOperationException.class);
      assertThatThrownBy(() -> SketchStore.open(mount.root()))
          .hasMessageContainingAll(mount.root().toString(), "Read-only file system");
    }
  }

  @Test
  void everyFileAndDirectoryRespectsTheUmask() throws Exception {
    Path root = scratch.resolve("private");
    work(List.of(), "027", root, 0);
    assertModes(root, "rwxr-x---", "rw-r-----");
  }

  @Test
  void twoUsersOfOneGroupShareAStore() throws Exception {
    Commands.runOrSkip(Stream.concat(user(61_001).stream(), Stream.of("true")).toList());
    Path shared = Files.createDirectory(scratch.resolve("shared"));
    Files.setAttribute(scratch, "unix:mode", 0755);
    Files.setAttribute(shared, "unix:gid", GROUP);
    Files.setAttribute(shared, "unix:mode", 02775);
    Path root = shared.resolve("store");
    work(user(61_001), "002", root, 0);
    work(user(61_002), "002", root, 1);
    assertModes(root, "rwxrwxr-x", "rw-rw-r--");
    assertThat(Files.getAttribute(root.resolve("BLOOM.backup"), "unix:uid")).isEqualTo(61_002);
    try (SketchStore both = Specimen.timeless(root).open()) {
      for (Specimen specimen : Specimen.values()) {
        Specimen.assertHolds(
            both.open(specimen.name(), Sketch.class), 0, 2L * specimen.adds(Worker.KEYS));
      }
    }
  }

  /** The capability lets the user read the class path, and has no say in opening to write. */
  private static List<String> user(int id) {
    return List.of(
        "setpriv",
        "--reuid=" + id,
        "--regid=" + id,
        "--groups=" + GROUP,
        "--inh-caps=+dac_read_search",
        "--ambient-caps=+dac_read_search");
  }

  private static void work(List<String> user, String umask, Path root, int turn) throws Exception {
    List<String> wrapper = new ArrayList<>(user);
    wrapper.addAll(List.of("sh", "-c", "umask $0 && exec \"$@\"", umask));
    try (ChildJvm child = ChildJvm.startUnder(wrapper, Worker.class, root, turn)) {
      child.finish();
    }
  }

  private static void assertModes(Path root, String ofDirectories, String ofFiles)
      throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      assertThat(paths)
          .contains(root.resolve(".lock"), root.resolve(".drafts"))
          .allSatisfy(
              path ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                      .as("the mode of %s", path)
                      .isEqualTo(Files.isDirectory(path) ? ofDirectories : ofFiles));
    }
  }

  private static void assertRefused(Path root) {
    assertThatThrownBy(() -> SketchStore.open(root).close())
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll(root.toString(), "network file system (fuse.sshfs)", "read-only");
  }

  /** Creates, grows, snapshots, restores and deletes whatever the turn before it left. */
  static final class Worker {
    static final int KEYS = 450;

    public static void main(String[] args) {
      Path root = Path.of(args[0]);
      long turn = Long.parseLong(args[1]);
      try (SketchStore store = Specimen.timeless(root).open()) {
        for (Specimen specimen : Specimen.values()) {
          int adds = specimen.adds(KEYS);
          Specimen.add(
              store.openOrCreate(specimen.name(), specimen.spec(Golden.KEYS)),
              turn * adds,
              (turn + 1) * adds);
        }
        store.snapshot("BLOOM", root.resolve("BLOOM.backup"));
        store.restore("BLOOM", root.resolve("BLOOM.backup"));
        store.deleteAll("long");
        store.hyperLogLog("long".repeat(100));
      }
    }
  }
}
