package io.sketchbook.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Runs test code on several threads, and fails with whatever one of them throws. */
public final class Threads {
  /** The work of one thread, numbered from 0. */
  public interface Task {
    void run(int thread) throws Exception;
  }

  private Threads() {}

  /** Starts the threads together, and waits for all of them or for the first failure. */
  public static void run(int count, Task task) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(count);
    CompletionService<Integer> finished = new ExecutorCompletionService<>(pool);
    CyclicBarrier start = new CyclicBarrier(count);
    try {
      for (int i = 0; i < count; i++) {
        int thread = i;
        var unused =
            finished.submit(
                () -> {
                  start.await();
                  task.run(thread);
                  return thread;
                });
      }
      for (int i = 0; i < count; i++) {
        finished.take().get();
      }
    } catch (ExecutionException e) {
      throw new AssertionError("a thread failed: " + e.getCause(), e);
    } finally {
      pool.shutdownNow();
    }
  }

  /**
   * Repeats a call on four threads, disturbs them once all are running, and returns the exception
   * that ended each.
   */
  public static List<RuntimeException> failuresOf(Task call, Runnable disturbance)
      throws InterruptedException {
    int callers = 4;
    List<RuntimeException> failures = Collections.synchronizedList(new ArrayList<>());
    CountDownLatch running = new CountDownLatch(callers);
    run(
        callers + 1,
        thread -> {
          if (thread == callers) {
            running.await();
            disturbance.run();
            return;
          }
          call.run(thread);
          running.countDown();
          try {
            while (!Thread.currentThread().isInterrupted()) {
              call.run(thread);
            }
          } catch (RuntimeException e) {
            failures.add(e);
          }
        });
    return failures;
  }

  /** Polls until a condition holds, and fails if it has not after a minute. */
  public static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(System.nanoTime() - start)
          .as("nanoseconds until %s", what)
          .isLessThan(TimeUnit.MINUTES.toNanos(1));
      LockSupport.parkNanos(200_000);
    }
  }
}
