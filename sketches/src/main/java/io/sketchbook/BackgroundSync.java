package io.sketchbook;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.SleepingIdleStrategy;

/** A daemon thread that syncs a store, then rests for an interval, until it is closed. */
final class BackgroundSync implements Agent {
  private final Attachments attachments;
  private final AgentRunner runner;
  private final Thread thread;

  BackgroundSync(Attachments attachments, Duration interval) {
    this.attachments = attachments;
    long nanos = TimeUnit.NANOSECONDS.convert(interval);
    runner = new AgentRunner(new SleepingIdleStrategy(nanos), BackgroundSync::report, null, this);
    thread = new Thread(runner, roleName());
    thread.setDaemon(true);
    thread.start();
  }

  /** Reports no work, so that the runner always rests. */
  @Override
  public int doWork() {
    attachments.syncAll();
    return 0;
  }

  @Override
  public String roleName() {
    return "sketchbook-sync";
  }

  /** Waits for a sync that is under way, however long it takes. */
  void close() {
    thread.interrupt();
    runner.close(AgentRunner.RETRY_CLOSE_TIMEOUT_MS, slow -> {});
  }

  /** The sketch also keeps a failure of the disk, and throws it from its next sync or close. */
  private static void report(Throwable failure) {
    System.getLogger(SketchStore.class.getName())
        .log(System.Logger.Level.ERROR, "a background sync failed", failure);
  }
}
