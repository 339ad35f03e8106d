package io.sketchbook.cli.console;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A line on standard error that follows long work, if that is a terminal, and is then erased. */
public final class Progress implements AutoCloseable {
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
  private @Nullable Thread painter;

  /** Prepares a line for work of some total size, which is 0 if it is unknown. */
  public Progress(
      Console console, String label, long total, LongSupplier done, LongFunction<String> unit) {
    this.console = console;
    this.label = label;
    this.total = total;
    this.done = done;
    this.unit = unit;
  }

  /** Runs one call that cannot tell how far it is, and shows only the time that it has taken. */
  public static void timed(Console console, String label, Runnable work) {
    try (Progress progress = clock(console, label)) {
      progress.showIf(() -> true);
      work.run();
    }
  }

  /** Does the same for a call that has a result. */
  public static <T> T compute(Console console, String label, Supplier<T> work) {
    try (Progress progress = clock(console, label)) {
      progress.showIf(() -> true);
      return work.get();
    }
  }

  private static Progress clock(Console console, String label) {
    return new Progress(console, label, 0, () -> 0, Display::value);
  }

  /** Runs an action on each name, and shows how many are done. */
  public static void forEach(
      Console console, String label, List<String> names, Consumer<String> action) {
    AtomicLong done = new AtomicLong();
    try (Progress progress =
        new Progress(console, label, names.size(), done::get, Display::value)) {
      progress.showIf(() -> true);
      for (String name : names) {
        action.accept(name);
        done.incrementAndGet();
      }
    }
  }

  /** Starts to show the line. The condition is tested only once the work turns out to be long. */
  public void showIf(BooleanSupplier condition) {
    painter = new Thread(() -> paint(condition), "sketchbook-progress");
    painter.start();
  }

  /** Erases the line, and waits until it is gone. */
  @Override
  public void close() {
    finished.countDown();
    try {
      if (painter != null) {
        painter.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void paint(BooleanSupplier wanted) {
    if (endsWithin(SILENCE_MILLIS)
        || !console.isTerminal(Terminal.Stream.ERR)
        || !wanted.getAsBoolean()) {
      return;
    }
    do {
      console.printToError(Terminal.unwrapped(line() + Terminal.ERASE_REST_OF_LINE + "\r"));
    } while (!endsWithin(PAUSE_MILLIS));
    console.printToError(Terminal.ERASE_REST_OF_LINE);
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
