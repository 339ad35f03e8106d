package io.sketchbook.offheap;

import static java.nio.file.StandardOpenOption.CREATE_NEW;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Writes files that appear whole or not at all, in directories that are not ours. Each begins as a
 * hidden part beside its target. Its writer locks it before the first byte, so a part that has
 * bytes and no lock was left by a kill, and the next writer in that directory removes it.
 */
public final class WholeFiles {
  private static final String PART = ".sketchbook-part-";

  private WholeFiles() {}

  /**
   * Returns once the file is on the disk. Until then, any earlier one stays as it is. The content
   * must leave its stream open.
   */
  public static void write(Path target, IoConsumer<OutputStream> content) throws IOException {
    removeDeadParts(target.resolveSibling("."));
    Path part = target.resolveSibling(PART + UUID.randomUUID());
    // Closing either would drop the lock, so both stay open until the part has its name.
    try (OutputStream out = Files.newOutputStream(part, CREATE_NEW);
        WordFile file = WordFile.open(part, false)) {
      LockFile locks = LockFile.open(part);
      try {
        locks.underLock(
            0,
            () -> {
              content.accept(out);
              file.sync();
              WordFile.sync(Drafts.publish(part, target));
              return true;
            });
      } finally {
        locks.close();
      }
    } finally {
      Files.deleteIfExists(part);
    }
  }

  private static void removeDeadParts(Path directory) throws IOException {
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(directory, PART + "*")) {
      for (Path part : parts) {
        try {
          removeIfDead(part);
        } catch (FileSystemException expected) {
          // It has just been finished, or it is another user's.
        }
      }
    }
  }

  private static void removeIfDead(Path part) throws IOException {
    if (Files.size(part) > 0) {
      LockFile locks = LockFile.open(part);
      try {
        locks.ifFree(0, () -> Files.deleteIfExists(part));
      } finally {
        locks.close();
      }
    }
  }
}
