package io.sketchbook.offheap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LockFileTest {
  @TempDir Path directory;
  private Path path;
  private LockFile locks;
  private long unguarded;

  @BeforeEach
  void open() throws IOException {
    path = directory.resolve("lock");
    locks = LockFile.open(path);
  }

  @AfterEach
  void closeWithoutALeak() throws IOException {
    locks.close();
    assertThat(ThisProcess.descriptorsIn(directory)).isZero();
  }

  @Test
  void threadsExcludeEachOther() throws Exception {
    Threads.run(
        4,
        thread -> {
          for (int i = 0; i < 200; i++) {
            locks.underLock(
                1,
                () -> {
                  long seen = unguarded;
                  LockSupport.parkNanos(1);
                  unguarded = seen + 1;
                  return seen;
                });
          }
        });
    assertThat(unguarded).isEqualTo(800);
  }

  @Test
  void aKilledHolderFreesItsLockForAWaiter() throws Exception {
    try (ChildJvm other = startOther()) {
      assertThat(takes(other, 1, false)).isTrue();
      assertThat(isFree(1)).isFalse();
      assertThat(locks.tryAcquire(1, true)).isNull();
      assertThat(isFree(2)).isTrue();
      Threads.run(
          2,
          thread -> {
            if (thread == 0) {
              other.kill();
            } else {
              locks.acquire(1, false).release();
            }
          });
      assertThat(isFree(1)).isTrue();
    }
  }

  @Test
  void aSharedLockLastsUntilItsLastHolderLetsGo() throws Exception {
    long number = (3L << 56) + 5;
    LockFile.Lock first = locks.acquire(number, true);
    LockFile.Lock second = locks.acquire(number, true);
    try (ChildJvm other = startOther()) {
      first.release();
      first.release();
      assertThat(isFree(number)).isFalse();
      assertThat(takes(other, number, false)).isFalse();
      assertThat(takes(other, number, true)).isTrue();
      second.release();
      assertThat(isFree(number)).isFalse();
    }
    assertThat(isFree(number)).isTrue();
  }

  @Test
  void closingTheFileUnderAnotherPathDropsNoLock() throws Exception {
    LockFile.Lock lock = locks.acquire(1, false);
    LockFile again = LockFile.open(Files.createSymbolicLink(directory.resolve("link"), path));
    assertThat(again.tryAcquire(1, false)).isNull();
    again.close();
    try (ChildJvm other = startOther()) {
      assertThat(takes(other, 1, false)).isFalse();
      lock.release();
      assertThat(takes(other, 1, false)).isTrue();
    }
  }

  @Test
  void anInterruptNeitherEndsTheWaitNorIsLost() throws Exception {
    LockFile.Lock lock = locks.acquire(1, false);
    AtomicBoolean released = new AtomicBoolean();
    Threads.run(
        2,
        thread -> {
          if (thread == 0) {
            Thread.sleep(50);
            released.set(true);
            lock.release();
          } else {
            Thread.currentThread().interrupt();
            assertThat(locks.underLock(1, released::get)).isTrue();
            assertThat(Thread.interrupted()).isTrue();
          }
        });
  }

  @Test
  void aFailedSectionReleasesItsLock() throws IOException {
    assertThatIOException()
        .isThrownBy(() -> locks.underLock(1, () -> Files.size(directory.resolve("missing"))));
    assertThat(isFree(1)).isTrue();
  }

  @Test
  void aHeldLockKeepsAClosedFileOpen() throws IOException {
    Path otherPath = directory.resolve("other");
    LockFile other = LockFile.open(otherPath);
    LockFile.Lock lock = other.acquire(1, false);
    other.close();
    assertThat(ThisProcess.descriptorsIn(otherPath)).isOne();
    lock.release();
    assertThatIllegalStateException()
        .isThrownBy(() -> other.acquire(1, false))
        .withMessageContaining("closed");
  }

  private boolean isFree(long number) throws IOException {
    return locks.ifFree(number, () -> true);
  }

  private ChildJvm startOther() throws IOException {
    return ChildJvm.start(List.of(), Taker.class, path);
  }

  private static boolean takes(ChildJvm other, long number, boolean shared) throws IOException {
    other.send(number + " " + shared);
    return Boolean.parseBoolean(other.readLine());
  }

  /** Tries each lock that it is told to, and keeps those that it gets. */
  static final class Taker {
    public static void main(String[] args) throws IOException {
      LockFile locks = LockFile.open(Path.of(args[0]));
      while (true) {
        String[] request = ChildJvm.receive().split(" ", -1);
        System.out.println(
            locks.tryAcquire(Long.parseLong(request[0]), Boolean.parseBoolean(request[1])) != null);
      }
    }
  }
}
