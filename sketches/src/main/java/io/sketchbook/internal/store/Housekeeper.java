package io.sketchbook.internal.store;

import io.sketchbook.internal.file.Daemons;
import io.sketchbook.internal.file.Failures;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.offheap.MappedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What the stores of a JVM need done when nobody is calling them. While any has a file open, one
 * daemon thread unmaps the files that have left their stores, and a shutdown hook syncs those that
 * were written. Both go with the last file.
 */
final class Housekeeper {
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /**
   * With very many files, rounds come less often, so as to take no more than this part of a core.
   */
  private static final int REST_PER_WORK = 200;

  private static final long MAX_ROUND_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final int EVICTED_AT_ONCE = 256;

  /** A JVM dies when it cannot map memory, so the rest of the kernel's limit is left to it. */
  private static final long MAX_MAPPINGS = kernelLimit() * 3 / 4;

  private static final Object LOCK = new Object();
  private static final Set<OpenSketches> stores = new HashSet<>();
  private static final List<MappedFile> retired = new ArrayList<>();
  private static @Nullable Thread thread;

  private Housekeeper() {}

  static void watch(OpenSketches store) {
    synchronized (LOCK) {
      stores.add(store);
      start();
    }
  }

  static void forget(OpenSketches store) {
    synchronized (LOCK) {
      stores.remove(store);
      if (stores.isEmpty()) {
        LockSupport.unpark(thread);
      }
    }
  }

  /** Unmaps retired files on this thread, but for those that a call is still using. */
  static void unmapNow(List<MappedFile> files) {
    unmapLater(MappedFile.unmapUnused(files));
  }

  static void unmapLater(List<MappedFile> files) {
    if (!files.isEmpty()) {
      synchronized (LOCK) {
        retired.addAll(files);
        start();
        LockSupport.unpark(thread);
      }
    }
  }

  /**
   * Evicts from the largest stores while all together have more mappings than the JVM can spare.
   */
  static void keepJvmWithinLimit(SketchFile spared) {
    if (MappingCache.mappingsInJvm() <= MAX_MAPPINGS) {
      return;
    }
    Map<OpenSketches, Integer> sizes = new HashMap<>();
    stores().forEach(store -> sizes.put(store, store.mappings()));
    List<Map.Entry<OpenSketches, Integer>> largestFirst = new ArrayList<>(sizes.entrySet());
    largestFirst.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
    for (Map.Entry<OpenSketches, Integer> store : largestFirst) {
      long excess = MappingCache.mappingsInJvm() - MAX_MAPPINGS + EVICTED_AT_ONCE;
      if (excess > 0) {
        store.getKey().evict((int) excess, spared);
      }
    }
  }

  private static void start() {
    if (thread == null) {
      Thread hook = Daemons.create(Housekeeper::endLeases, "sketchbook-shutdown");
      changeHooks(() -> Runtime.getRuntime().addShutdownHook(hook));
      thread = Daemons.create(() -> run(hook), "sketchbook-housekeeper");
      thread.start();
    }
  }

  private static void run(Thread hook) {
    try {
      workUntilIdle();
    } finally {
      synchronized (LOCK) {
        thread = Thread.currentThread().equals(thread) ? null : thread;
      }
      changeHooks(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }
  }

  private static void workUntilIdle() {
    long nextRound = System.nanoTime() + ROUND_NANOS;
    Set<Object> failing = Set.of();
    while (hasWork()) {
      long start = System.nanoTime();
      if (start - nextRound >= 0) {
        failing = tidyStores(failing);
        long now = System.nanoTime();
        nextRound =
            now + Math.max(ROUND_NANOS, Math.min(REST_PER_WORK * (now - start), MAX_ROUND_NANOS));
      }
      boolean waiting = unmapRetired();
      LockSupport.parkNanos(
          waiting
              ? Math.max(RETRY_NANOS, Math.min(System.nanoTime() - start, ROUND_NANOS))
              : nextRound - System.nanoTime());
      var unused = Thread.interrupted();
    }
  }

  /** Says false, and lets another thread be started, once there is nothing to look after. */
  private static boolean hasWork() {
    synchronized (LOCK) {
      if (stores.isEmpty() && retired.isEmpty()) {
        thread = null;
      }
      return thread != null;
    }
  }

  /** Returns the subjects that failed, which the next round does not report again. */
  private static Set<Object> tidyStores(Set<Object> reported) {
    Failures failures = new Failures();
    for (OpenSketches store : stores()) {
      failures.collect(store, () -> store.tidy(failures));
    }
    failures.log("cannot close a sketch that is no longer in use", reported);
    synchronized (LOCK) {
      stores.removeIf(OpenSketches::isIdle);
    }
    return failures.subjects();
  }

  /** Says whether some files are still in use. */
  private static boolean unmapRetired() {
    List<MappedFile> files;
    synchronized (LOCK) {
      files = List.copyOf(retired);
      retired.clear();
    }
    List<MappedFile> inUse = MappedFile.unmapUnused(files);
    synchronized (LOCK) {
      retired.addAll(inUse);
    }
    return !inUse.isEmpty();
  }

  /** Leaves the stores open, since the program's own hooks may still be using them. */
  private static void endLeases() {
    Failures failures = new Failures();
    stores().forEach(store -> store.endLeases(failures));
    failures.log("cannot sync a sketch at exit", Set.of());
  }

  private static List<OpenSketches> stores() {
    synchronized (LOCK) {
      return List.copyOf(stores);
    }
  }

  static void changeHooks(Runnable change) {
    try {
      change.run();
    } catch (IllegalStateException expected) {
      // The JVM is already shutting down.
    }
  }

  private static long kernelLimit() {
    try {
      // By lines, since the file gives its content only to a first read that is large enough.
      return Long.parseLong(Files.readAllLines(Path.of("/proc/sys/vm/max_map_count")).get(0));
    } catch (IOException hidden) {
      return 65_530;
    }
  }
}
