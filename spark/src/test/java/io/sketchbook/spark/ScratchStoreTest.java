package io.sketchbook.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Mount;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchStoreTest {
  @TempDir Path directory;

  private Path local;
  private Path host;

  @BeforeEach
  void createPlaces() throws IOException {
    local = Files.createDirectory(directory.toRealPath().resolve("local"));
    host = Files.createDirectory(directory.toRealPath().resolve("host"));
  }

  @Test
  void aStoreLiesInTheFirstOfSparksDirectoriesThatIsOnALocalDisk() throws IOException {
    try (Mount network = network();
        ScratchStore scratch = scratchIn(directory.resolve("missing"), network.root(), local)) {
      assertThat(scratch.store.directory()).startsWith(local);
    }
    assertThat(local).isEmptyDirectory();
  }

  @Test
  void ifSparkHasOnlyANetworkDiskTheStoreMovesToTheHostAndSnapshotsStay() throws IOException {
    try (Mount network = network()) {
      try (ScratchStore scratch = scratchIn(network.root())) {
        assertThat(scratch.store.directory()).startsWith(host);
        assertThat(scratch.newFile()).startsWith(network.root());
      }
      assertThat(network.root()).isEmptyDirectory();
      assertThat(host).isEmptyDirectory();
    }
  }

  @Test
  void aHostWithNoLocalDiskIsRefusedWithTheRemedy() throws IOException {
    try (Mount network = network()) {
      List<Path> only = List.of(network.root());
      assertThatThrownBy(() -> new ScratchStore(new ScratchPlaces(only, only)))
          .hasMessageContainingAll(network.root().toString(), "point java.io.tmpdir at one");
    }
  }

  @Test
  void aNewStoreRemovesThatOfAKilledProcessAndKeepsThoseInUse() throws IOException {
    try (ChildJvm child = ChildJvm.start(List.of(), Holder.class, local);
        ScratchStore own = scratchIn(local)) {
      Path childs = Path.of(child.readLine());
      scratchIn(local).close();
      assertThat(childs).exists();

      child.kill();
      scratchIn(local).close();
      assertThat(childs.getParent()).doesNotExist();
      assertThat(own.store.directory()).exists();
    }
  }

  @Test
  void directoriesThatAreCreatedAndClosedTogetherLeaveNothing() {
    IntStream.range(0, 500)
        .parallel()
        .forEach(
            round -> {
              try (ScratchDirectory scratch = new ScratchDirectory(local)) {
                Files.createFile(Files.createDirectory(scratch.path()).resolve("file"));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    assertThat(local).isEmptyDirectory();
  }

  private ScratchStore scratchIn(Path... sparkDirectories) {
    return new ScratchStore(new ScratchPlaces(List.of(sparkDirectories), List.of(host)));
  }

  private Mount network() throws IOException {
    Path server = Files.createDirectory(directory.resolve("server"));
    return Mount.fuse("nfs", server, directory.toRealPath().resolve("network"));
  }

  static final class Holder {
    public static void main(String[] args) throws IOException {
      try (var scratch =
          new ScratchStore(new ScratchPlaces(List.of(Path.of(args[0])), List.of()))) {
        System.out.println(scratch.store.directory());
        ChildJvm.receive();
      }
    }
  }
}
