package io.sketchbook.offheap;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One line of Linux's mount table, which proc_pid_mountinfo(5) describes.
 *
 * <pre>
 * 41 22 0:36   /  /mnt/s3    rw,nosuid shared:21 - fuse mountpoint-s3 rw,user_id=0
 *       device    mountPoint options               type source        fileSystemOptions
 * </pre>
 */
record MountEntry(
    String device,
    String mountPoint,
    String options,
    String type,
    String source,
    String fileSystemOptions) {
  private static final Path TABLE = Path.of("/proc/self/mountinfo");

  static MountEntry parse(String line) {
    String[] halves = line.split(" - ", 2);
    String[] mount = halves[0].split(" ", -1);
    String[] fileSystem = halves[1].split(" ", 3);
    return new MountEntry(
        mount[2], mount[4], mount[5], fileSystem[0], fileSystem[1], fileSystem[2]);
  }

  /**
   * Returns every mount of the file system that holds a directory. The list is empty for a Btrfs
   * subvolume, which has a device number of its own.
   *
   * <p>The search is by device number. The JDK goes by the mount point, and so names the lowest of
   * stacked mounts: autofs, for an automounted NFS.
   */
  static List<MountEntry> of(Path directory) throws IOException {
    if (!Files.exists(TABLE)) {
      return List.of(new MountEntry("", "", "", Files.getFileStore(directory).type(), "", ""));
    }
    long number = (Long) Files.getAttribute(directory, "unix:dev");
    long major = (number >>> 8) & 0xFFF;
    long minor = (number & 0xFF) | ((number >>> 12) & 0xFFF00);
    String device = major + ":" + minor;
    return Stream.of(Files.readString(TABLE, ISO_8859_1).split("\n"))
        .map(MountEntry::parse)
        .filter(mount -> mount.device.equals(device))
        .toList();
  }

  /**
   * Returns the name of the driver or of the FUSE program. A program that sets no subtype has the
   * plain type {@code fuse}, and names itself at the start of the source.
   */
  String driver() {
    return type.equals("fuse")
        ? source.split("[#:@\\\\]", 2)[0]
        : type.replaceFirst("^fuse\\.", "");
  }

  boolean isWritable() {
    return options.startsWith("rw") && fileSystemOptions.startsWith("rw");
  }
}
