package io.sketchbook.offheap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Keeps writers off file systems on which each host caches a mapped page by itself. */
public final class LocalFileSystems {
  private static final Path MOUNTS = Path.of("/proc/self/mountinfo");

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
          "gpfs",
          "juicefs",
          "lustre",
          "mountpoint-s3",
          "nfs",
          "nfs4",
          "ocfs2",
          "rclone",
          "s3fs",
          "smb3",
          "smbfs",
          "sshfs",
          "webdav",
          "wekafs");

  private LocalFileSystems() {}

  /** Refuses a path, which need not exist yet, on a file system that other hosts can mount. */
  public static void require(Path path) throws IOException {
    Path existing = path.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    String type =
        Files.exists(MOUNTS) ? mountedType(existing) : Files.getFileStore(existing).type();
    if (isNetworked(type)) {
      throw new IOException(
          "it is on a network file system ("
              + type
              + "), where writers on different hosts would lose each other's updates;"
              + " write to a local disk, and share snapshots or open the store read-only");
    }
  }

  /**
   * Finds the mount by its device number. The JDK goes by the mount point, and so names the lowest
   * of stacked mounts: autofs, for an automounted NFS.
   */
  private static String mountedType(Path path) throws IOException {
    long device = (Long) Files.getAttribute(path, "unix:dev");
    long major = (device >>> 8) & 0xFFF;
    long minor = (device & 0xFF) | ((device >>> 12) & 0xFFF00);
    for (String mount : Files.readString(MOUNTS, ISO_8859_1).strip().split("\n", -1)) {
      if (mount.split(" ", 4)[2].equals(major + ":" + minor)) {
        return mount.substring(mount.indexOf(" - ")).split(" ", 4)[2];
      }
    }
    // Such as a subvolume of Btrfs, which has a number of its own.
    return "unlisted";
  }

  private static boolean isNetworked(String type) {
    return NETWORKED.contains(type.replaceFirst("^fuse\\.", ""));
  }
}
