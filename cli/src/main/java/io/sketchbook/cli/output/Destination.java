package io.sketchbook.cli.output;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file or pipe behind standard output, which other runs may share. They may have no store in
 * common, so they meet on its inode: a lock gives each its turn, and the sticky bit, which means
 * nothing else on a file or a pipe, marks a write that a kill could cut in the middle of a record.
 *
 * <p>Where the system refuses the lock or the mark, the output goes on without it.
 */
final class Destination {
  enum Type {
    FILE,
    PIPE,
    SOCKET,
    OTHER
  }

  static final Path PATH = Path.of("/dev/fd/1");

  private static final String MODE = "unix:mode";
  private static final int TYPE_BITS = 0170000;
  private static final int STICKY_BIT = 01000;

  /** A byte that no file has, so that the lock is in the way of no reader's. */
  private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

  final FileChannel channel = new FileOutputStream(FileDescriptor.out).getChannel();

  Type type() {
    return switch (mode() & TYPE_BITS) {
      case 0100000 -> Type.FILE;
      case 0010000 -> Type.PIPE;
      case 0140000 -> Type.SOCKET;
      default -> Type.OTHER;
    };
  }

  /** Waits for the lock. Closing any other descriptor of the destination would drop it. */
  Closeable takeTurn() {
    try {
      FileLock lock = channel.lock(LOCKED_BYTE, 1, /* shared= */ false);
      return lock::release;
    } catch (IOException unsupported) {
      return () -> {};
    }
  }

  /** Says, to the run whose turn it is, whether another died in a marked write. */
  boolean isMarked() {
    return (mode() & STICKY_BIT) != 0;
  }

  /** Sets or clears the mark, and says whether it was set. */
  boolean setMarked(boolean marked) {
    int mode = mode();
    boolean wasMarked = (mode & STICKY_BIT) != 0;
    if (mode != 0 && marked != wasMarked) {
      try {
        Files.setAttribute(PATH, MODE, (mode & ~TYPE_BITS) ^ STICKY_BIT);
      } catch (IOException expected) {
        // Only the owner may change a mode.
      }
    }
    return wasMarked;
  }

  private static int mode() {
    try {
      return (int) Files.getAttribute(PATH, MODE);
    } catch (IOException | UnsupportedOperationException unknown) {
      return 0;
    }
  }
}
