package io.sketchbook.cli.output;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import jdk.nio.Channels;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** Sees, from its writing end, what the pipe of standard output holds and whether it is read. */
final class PipeWatch {
  /** How long a program that started this one may leave the pipe unread. */
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Channels.SelectableChannelCloser NEVER_CLOSES =
      new Channels.SelectableChannelCloser() {
        @Override
        public void implCloseChannel(SelectableChannel channel) {}

        @Override
        public void implReleaseChannel(SelectableChannel channel) {}
      };

  private final FileInputStream pipe = new FileInputStream(FileDescriptor.out);
  // This stream stays open, because the descriptor that the selector watches would close with it.
  private final Optional<FileOutputStream> reopened = reopen();
  private @Nullable Selector selector;
  private boolean readerAwaitsExit;

  private PipeWatch() {}

  /** Returns null except on Linux, which alone tells a pipe's writer how much the pipe holds. */
  static @Nullable PipeWatch ifPossible() {
    return Files.exists(Path.of("/proc/self/fd/1")) ? new PipeWatch() : null;
  }

  int unread() throws IOException {
    return pipe.available();
  }

  /**
   * Says whether the pipe still has a reader. A writing end never has anything to read, so it is
   * selected only for the loss of its reader.
   */
  boolean hasReader() throws IOException {
    if (selector == null) {
      selector = newSelector();
    }
    return selector.selectNow(key -> {}) == 0;
  }

  /**
   * Waits until what the pipe holds now has been read. A program that starts this one, and reads
   * only after its exit, would wait for ever. So such a reader is trusted once patience runs out.
   *
   * @throws StandardOutput.ClosedException if the reader leaves first
   */
  void awaitReader() throws IOException {
    IdleStrategy idle = new BackoffIdleStrategy(0, 20, 10_000, 2_000_000);
    long lastProgress = System.nanoTime();
    int held = unread();
    // Other programs may go on writing, so the pipe need never be empty.
    for (int awaited = held; awaited > 0 && !readerAwaitsExit; ) {
      idle.idle();
      boolean hadReader = hasReader();
      int before = held;
      held = unread();
      if (held < before) {
        awaited -= before - held;
        lastProgress = System.nanoTime();
      } else if (!hadReader) {
        throw new StandardOutput.ClosedException();
      } else if (System.nanoTime() - lastProgress > PATIENCE.toNanos()) {
        readerAwaitsExit = ancestors().anyMatch(PipeWatch::holdsReadingEnd);
        lastProgress = System.nanoTime();
      }
    }
  }

  private Selector newSelector() throws IOException {
    FileDescriptor end = reopened.isPresent() ? reopened.get().getFD() : FileDescriptor.out;
    Selector opened = Selector.open();
    selectable(end).configureBlocking(false).register(opened, SelectionKey.OP_READ);
    // Only registering needs the non-blocking mode, in which writes to a full pipe would fail.
    selectable(end).configureBlocking(false).configureBlocking(true);
    return opened;
  }

  private static SelectableChannel selectable(FileDescriptor end) {
    return Channels.readWriteSelectableChannel(end, NEVER_CLOSES);
  }

  /** Opens a writing end whose mode no other writer shares, unless the pipe is another user's. */
  @SuppressWarnings("try") // Opening a named pipe waits for a reader, so one is held meanwhile.
  private static Optional<FileOutputStream> reopen() {
    try (RandomAccessFile reader = new RandomAccessFile(Destination.PATH.toFile(), "rw")) {
      return Optional.of(new FileOutputStream(Destination.PATH.toFile(), /* append= */ true));
    } catch (IOException denied) {
      return Optional.empty();
    }
  }

  private static Stream<ProcessHandle> ancestors() {
    return Stream.iterate(
            ProcessHandle.current().parent(),
            Optional::isPresent,
            process -> process.flatMap(ProcessHandle::parent))
        .flatMap(Optional::stream);
  }

  /** The permissions of a descriptor's link tell in which direction it is open. */
  private static boolean holdsReadingEnd(ProcessHandle process) {
    try (DirectoryStream<Path> descriptors =
        Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path descriptor : descriptors) {
        if (Files.exists(descriptor)
            && Files.isSameFile(descriptor, Destination.PATH)
            && Files.getPosixFilePermissions(descriptor, NOFOLLOW_LINKS).contains(OWNER_READ)) {
          return true;
        }
      }
      return false;
    } catch (IOException hidden) {
      return false;
    }
  }
}
