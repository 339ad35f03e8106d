package io.sketchbook.offheap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Keeps writers off file systems on which each host caches a mapped page by itself. */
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
    String type = Files.getFileStore(existing).type();
    if (isNetworked(type)) {
      throw new IOException(
          "it is on a network file system ("
              + type
              + "), where writers on different hosts would lose each other's updates;"
              + " write to a local disk, and share snapshots or open the store read-only");
    }
  }

  static boolean isNetworked(String type) {
    return NETWORKED.contains(type.replaceFirst("^fuse\\.", ""));
  }
}
