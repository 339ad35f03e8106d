package io.sketchbook.offheap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * Tells what kind of file system a path is on, and keeps writers off those on which several kernels
 * each cache a mapped page. A path need not exist yet.
 */
public final class LocalFileSystems {
  private static final Set<String> NETWORKED =
      Set.of(
          "afpfs",
          "afs",
          "beegfs",
          "blobfuse",
          "blobfuse2",
          "ceph",
          "ceph-fuse",
          "cifs",
          "davfs",
          "gcsfuse",
          "gfs2",
          "glusterfs",
          "goofys",
          "gpfs",
          "gvfsd-fuse",
          "http", // The source of a davfs2 mount is its URL.
          "https",
          "juicefs",
          "lustre",
          "mfs", // MooseFS and LizardFS.
          "mountpoint-s3",
          "nfs",
          "nfs4",
          "ocfs2",
          "quobyte",
          "rclone",
          "s3fs",
          "seaweedfs",
          "smb3",
          "smbfs",
          "sshfs",
          "webdav",
          "wekafs");

  /** How Docker Desktop, WSL, QEMU, VirtualBox, VMware and Parallels share a host's folders. */
  private static final Set<String> SHARED_FOLDERS =
      Set.of(
          "9p",
          "fakeowner",
          "grpcfuse",
          "osxfs",
          "prl_fs",
          "prl_fsd",
          "vboxsf",
          "virtiofs",
          "vmhgfs",
          "vmhgfs-fuse");

  private static final Set<String> OVERLAYS = Set.of("overlay", "overlayfs", "fuse-overlayfs");

  private LocalFileSystems() {}

  /** Refuses a path of a file system such as a zip file or Jimfs, and gives the remedy. */
  public static void requireDefault(Path path, String remedy) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new IllegalArgumentException(
          path.toUri() + " is not on the default file system: " + remedy);
    }
  }

  /** Refuses a path on a file system that other hosts, or a virtual machine's host, can write. */
  public static void require(Path path) throws IOException {
    require(MountEntry.of(nearestDirectory(path)));
  }

  /**
   * Says whether a path is on an overlayfs or a fuse-overlayfs that is mounted read-write, here or
   * at another mount point. A writer there gets a copy of a lower layer's file, which those who
   * have mapped the original never see.
   */
  public static boolean isWritableOverlay(Path path) {
    try {
      return MountEntry.of(nearestDirectory(path)).stream()
          .anyMatch(LocalFileSystems::isWritableOverlayMount);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot tell which file system " + path + " is on", e);
    }
  }

  /**
   * Says whether the free space that a path's file system reports means anything. Those with no
   * limit, such as ramfs and a tmpfs with {@code size=0}, report no space at all.
   */
  public static boolean hasSizeLimit(Path path) {
    return nearestExisting(path).toFile().getTotalSpace() > 0;
  }

  /** Judges one file system by all its mounts. */
  static void require(List<MountEntry> mounts) throws IOException {
    for (MountEntry mount : mounts) {
      String name = mount.type().equals("fuse") ? "fuse, " + mount.driver() : mount.type();
      if (NETWORKED.contains(mount.driver())) {
        throw new IOException(
            "it is on a network file system ("
                + name
                + "), where writers on different hosts would lose each other's updates;"
                + " write to a local disk, and share snapshots or open the store read-only");
      }
      if (SHARED_FOLDERS.contains(mount.driver())
          && mounts.stream().noneMatch(LocalFileSystems::isSandboxDisk)) {
        throw new IOException(
            "it is in a folder that a virtual machine shares with its host ("
                + name
                + "), where locks may not exclude and writers would lose each other's updates;"
                + " write to the machine's own disk, such as a named Docker volume,"
                + " or open the store read-only");
      }
    }
  }

  static boolean isWritableOverlayMount(MountEntry mount) {
    return OVERLAYS.contains(mount.driver()) && mount.isWritable();
  }

  /**
   * Sandboxes use the same drivers for their own disks: Kata for its root, and gVisor, which alone
   * has the option {@code dcache}, for every mount.
   */
  private static boolean isSandboxDisk(MountEntry mount) {
    return mount.mountPoint().equals("/") || mount.fileSystemOptions().contains(",dcache=");
  }

  /** On an overlay, only directories are sure to have the device number of the mount. */
  private static Path nearestDirectory(Path path) throws IOException {
    Path existing = nearestExisting(path).toRealPath();
    return Files.isDirectory(existing) ? existing : existing.resolveSibling(".");
  }

  private static Path nearestExisting(Path path) {
    Path existing = path.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    return existing;
  }
}
