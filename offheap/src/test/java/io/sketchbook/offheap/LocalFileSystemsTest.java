package io.sketchbook.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.sketchbook.testkit.Commands;
import io.sketchbook.testkit.Mount;
import io.sketchbook.testkit.SmallDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mounts what can be mounted here. For the rest, types and sources are as users have reported. */
class LocalFileSystemsTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "52 35 0:30 / /s3 rw,nosuid,nodev,noatime - fuse mountpoint-s3 rw,user_id=0,group_id=0",
        "40 22 0:60 / /blob rw,nosuid,nodev,relatime shared:9 - fuse blobfuse2 rw,user_id=111",
        "40 22 0:60 / /liz rw,nosuid,nodev - fuse mfs\\04310.0.0.41:9421 rw,user_id=0",
        "40 22 0:60 / /dav rw,nosuid,nodev - fuse https://example.org/dav rw,user_id=0",
        "68 61 0:399 / /gcs rw,relatime shared:1173 - fuse.gcsfuse a-bucket rw",
        "64 20 0:388 / /jfs rw,relatime shared:475 - fuse.juicefs JuiceFS:minio rw,user_id=0",
        "88 36 0:99 / /win\\040share rw,noatime - cifs //host/share rw,vers=3.1.1",
        "42 22 0:37 / / rw master:3 shared:9 - nfs4 server:/export rw"
      })
  void aNetworkFileSystemIsRefused(String line) {
    assertThatIOException().isThrownBy(() -> require(line)).withMessageContaining("network");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "276 264 0:46 /me /w rw,nosuid,nodev - fakeowner /run/host_mark/Users rw,fakeowner",
        "618 607 0:131 /Users/me /w rw,relatime - fuse.grpcfuse grpcfuse rw,max_read=1048576",
        "90 80 0:52 / /exports rw,nosuid,nodev,relatime - virtiofs virtiofs3 rw",
        "30 22 0:25 / /mnt/c rw,noatime - 9p C:\\134 rw,aname=drvfs;path=C:\\,cache=5,trans=fd",
        "52 36 0:42 / /media/psf/w rw,nosuid,nodev,noatime shared:2 - prl_fs w rw,share"
      })
  void aFolderThatAVirtualMachineSharesWithItsHostIsRefused(String line) {
    assertThatIOException().isThrownBy(() -> require(line)).withMessageContaining("Docker volume");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "213 199 254:1 /docker/volumes/v/_data /v rw,relatime master:1 - ext4 /dev/vda1 rw",
        "531 152 0:68 / / rw,relatime - overlay overlay rw,lowerdir=/a,upperdir=/b,workdir=/c",
        "32 22 8:17 / /mnt/win rw,relatime - fuseblk /dev/sdb1 rw",
        "76 36 0:65 / /run/user/1000/doc rw,nosuid,nodev - fuse /dev/fuse rw,user_id=1000",
        "33 22 0:44 / /nfs rw - tmpfs  rw",
        "33 22 0:44 / /a\\040-\\040nfs rw - tmpfs nfs rw",
        "70 50 0:33 /c/rootfs / rw - virtiofs none rw\n71 70 0:33 /c/v /v rw - virtiofs none rw",
        "22 17 0:20 / /v rw - 9p none rw,trans=fd,rfdno=4,wfdno=4,aname=/,dcache=1000,directfs"
      })
  void aLocalDiskOrASandboxsOwnIsAccepted(String lines) {
    assertThatCode(() -> require(lines)).doesNotThrowAnyException();
  }

  /** The layers are on two file systems, so that files have device numbers of their own. */
  @Test
  void anOverlayIsWritableUntilItsLastMountIsReadOnly() throws IOException {
    Path lower = Files.createDirectory(scratch.resolve("lower"));
    Files.createFile(lower.resolve("baked"));
    try (SmallDisk disk = SmallDisk.mountIn(scratch);
        Mount overlay = overlay(lower, disk.root());
        Mount view = Mount.readOnly(overlay.root(), scratch.resolve("view"))) {
      Path baked = overlay.root().resolve("baked");
      Path link = Files.createSymbolicLink(scratch.resolve("link"), baked);
      assertThat(List.of(overlay.root(), baked, link, baked.resolveSibling("new"), view.root()))
          .allMatch(LocalFileSystems::isWritableOverlay);
      assertThat(LocalFileSystems.isWritableOverlay(disk.root())).isFalse();
      Commands.run(List.of("mount", "-o", "remount,bind,ro", overlay.root().toString()));
      assertThat(LocalFileSystems.isWritableOverlay(baked)).isFalse();
    }
  }

  @Test
  void rootlessPodmansOverlayIsAnOverlayToo() {
    String line = "100 99 0:84 / / rw,relatime - fuse.fuse-overlayfs fuse-overlayfs rw,user_id=0";
    assertThat(LocalFileSystems.isWritableOverlayMount(MountEntry.parse(line))).isTrue();
  }

  @Test
  void onlyAFileSystemWithASizeHasALimit() throws IOException {
    try (Mount ramfs = Mount.at(scratch.resolve("ramfs"), "mount", "-t", "ramfs", "none");
        Mount tmpfs = Mount.at(scratch.resolve("tmpfs"), "mount", "-ttmpfs", "-osize=0", "none");
        SmallDisk full = SmallDisk.mountIn(scratch)) {
      full.fill();
      assertThat(LocalFileSystems.hasSizeLimit(ramfs.root())).isFalse();
      assertThat(LocalFileSystems.hasSizeLimit(tmpfs.root().resolve("new"))).isFalse();
      assertThat(LocalFileSystems.hasSizeLimit(full.root().resolve("new"))).isTrue();
    }
  }

  private Mount overlay(Path lower, Path disk) throws IOException {
    return Mount.overlay(lower, disk, scratch.resolve("overlay"), "xino=off");
  }

  private static void require(String lines) throws IOException {
    LocalFileSystems.require(Stream.of(lines.split("\n")).map(MountEntry::parse).toList());
  }
}
