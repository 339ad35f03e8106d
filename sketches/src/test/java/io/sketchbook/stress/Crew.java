package io.sketchbook.stress;

import static java.util.Objects.requireNonNullElse;

import io.sketchbook.testkit.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The workers' processes: stops, inspects, resumes and kills them. Closing kills them all. */
final class Crew implements AutoCloseable {
  // The writers have the first seats. The auditor is this process.
  static final int WRITERS = 4;
  static final int READER = WRITERS;
  static final int AUDITOR = READER + 1;
  static final int SEATS = AUDITOR + 1;

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final Pattern EXCLUSIVE_LOCK = Pattern.compile("POSIX +\\w+ +WRITE .* (\\d+)\n");

  interface Condition {
    boolean holds() throws IOException;
  }

  private final Ledger ledger;
  private final Launcher launcher;
  private final ChildJvm[] workers = new ChildJvm[AUDITOR];

  // One shell sends all signals, since starting a process for each would take longer than a phase.
  private final Process shell = new ProcessBuilder("sh").start();
  private final Writer commands = shell.outputWriter();

  Crew(Ledger ledger, Launcher launcher) throws IOException {
    this.ledger = ledger;
    this.launcher = launcher;
    for (int seat = 0; seat < workers.length; seat++) {
      workers[seat] = launcher.start(seat);
    }
  }

  /** One writer and the reader are seldom killed, so that they run fully optimized code. */
  static boolean isLongLived(int seat) {
    return seat == 0 || seat == READER;
  }

  long writersUp() {
    return IntStream.range(0, WRITERS).filter(seat -> ledger.threadId.get(seat) != 0).count();
  }

  /** Returns once the worker's thread stands still. */
  void stop(int seat) throws IOException {
    signal("STOP", seat);
    await("a worker to stop", () -> isStopped(seat));
  }

  /** Waits too, or the next stop could take this one for its own. */
  void resume(int seat) throws IOException {
    signal("CONT", seat);
    await("a worker to resume", () -> !isStopped(seat));
  }

  /** Returns the exclusive locks of a worker, as the kernel lists them. */
  Set<Phase.Lock> locksOf(int seat) {
    Set<Phase.Lock> held = EnumSet.noneOf(Phase.Lock.class);
    File[] descriptors = proc(seat).resolve("fdinfo").toFile().listFiles();
    for (File descriptor : requireNonNullElse(descriptors, new File[0])) {
      try {
        Path file = Files.readSymbolicLink(proc(seat).resolve("fd").resolve(descriptor.getName()));
        if (file.endsWith(".rebuilds/.lock")) {
          continue; // Its locks are numbered by other rules.
        }
        Matcher lock = EXCLUSIVE_LOCK.matcher(Files.readString(descriptor.toPath()));
        while (lock.find()) {
          held.add(Phase.Lock.of(Long.parseLong(lock.group(1))));
        }
      } catch (IOException expected) {
        // The worker has just closed it.
      }
    }
    return held;
  }

  void killAndRestart(int seat) throws IOException {
    workers[seat].kill();
    if (workers[seat].errors().contains("Exception in thread")) {
      throw failureOf(seat);
    }
    workers[seat].close();
    ledger.vacate(seat);
    workers[seat] = launcher.start(seat);
  }

  void await(String what, Condition condition) throws IOException {
    long start = System.nanoTime();
    while (!condition.holds()) {
      requireAlive();
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new BrokenPromise("stuck", "waited " + PATIENCE + " for " + what);
      }
      LockSupport.parkNanos(100_000);
    }
  }

  /** A worker that finds a fault ends with it. */
  void requireAlive() throws IOException {
    for (int seat = 0; seat < workers.length; seat++) {
      if (!workers[seat].process().isAlive()) {
        throw failureOf(seat);
      }
    }
  }

  @Override
  public void close() throws IOException {
    shell.destroy();
    for (ChildJvm worker : workers) {
      worker.close();
    }
  }

  private AssertionError failureOf(int seat) throws IOException {
    return new AssertionError("worker " + seat + " failed: " + workers[seat].errors());
  }

  private void signal(String name, int seat) throws IOException {
    commands.write("kill -" + name + " " + workers[seat].process().pid() + "\n");
    commands.flush();
  }

  private boolean isStopped(int seat) throws IOException {
    try {
      Path thread = proc(seat).resolve("task/" + ledger.threadId.get(seat));
      return Files.readString(thread.resolve("stat")).contains(") T ");
    } catch (IOException e) {
      // The thread has ended with a fault. Its process must go on, to end and be noticed.
      signal("CONT", seat);
      return false;
    }
  }

  private Path proc(int seat) {
    return Path.of("/proc", Long.toString(workers[seat].process().pid()));
  }
}
