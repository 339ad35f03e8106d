package io.sketchbook.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/** A line on standard error that follows long work, if that is a terminal, and is then erased. */
final class Progress {
  interface Work {
    void run() throws IOException;
  }

  interface Step {
    void take(String name) throws IOException;
  }

  private static final long SILENCE_MILLIS = 1000;
  private static final long PAUSE_MILLIS = 200;
  private static final int BAR_WIDTH = 20;

  private final Console console;
  private final String label;
  private final long total;
  private final LongSupplier done;
  private final LongFunction<String> unit;
  private final CountDownLatch finished = new CountDownLatch(1);
  private final long startNanos = System.nanoTime();
  private BooleanSupplier wanted = () -> true;

  /** A total of 0 is one that is unknown. */
  Progress(
      Console console, String label, long total, LongSupplier done, LongFunction<String> unit) {
    this.console = console;
    this.label = label;
    this.total = total;
    this.done = done;
    this.unit = unit;
  }

  /** Shows only the time, for one call that tells nothing of how far it is. */
  static void timed(Console console, String label, Work work) throws IOException {
    new Progress(console, label, 0, () -> 0, Display::value).showDuring(work);
  }

  static void forEach(Console console, String label, List<String> names, Step step)
      throws IOException {
    AtomicLong done = new AtomicLong();
    new Progress(console, label, names.size(), done::get, Display::value)
        .showDuring(
            () -> {
              for (String name : names) {
                step.take(name);
                done.incrementAndGet();
              }
            });
  }

  /** The condition is asked only once the work has turned out to be long. */
  Progress onlyIf(BooleanSupplier condition) {
    wanted = condition;
    return this;
  }

  void showDuring(Work work) throws IOException {
    Thread painter = new Thread(this::paint, "sketchbook-progress");
    painter.start();
    try {
      work.run();
    } finally {
      finished.countDown();
      try {
        painter.join();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void paint() {
    if (endsWithin(SILENCE_MILLIS)
        || !console.isTerminal(Terminal.Stream.ERR)
        || !wanted.getAsBoolean()) {
      return;
    }
    do {
      console.note(Terminal.unwrapped(line() + Terminal.ERASE_REST_OF_LINE + "\r"));
    } while (!endsWithin(PAUSE_MILLIS));
    console.note(Terminal.ERASE_REST_OF_LINE);
  }

  private String line() {
    long now = done.getAsLong();
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    List<String> parts = new ArrayList<>();
    if (total > 0) {
      double share = Math.min(1, (double) now / total);
      parts.add("▕" + Terminal.bar(share, BAR_WIDTH) + "▏ " + Display.percent(share));
    }
    if (now > 0) {
      parts.add(unit.apply(now));
      parts.add(unit.apply(Math.round(now / seconds)) + "/s");
    }
    parts.add(Display.value(Duration.ofSeconds((long) seconds)));
    parts.add(Display.printable(label));
    return String.join("  ", parts);
  }

  private boolean endsWithin(long millis) {
    try {
      return finished.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return true;
    }
  }
}
