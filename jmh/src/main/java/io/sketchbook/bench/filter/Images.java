package io.sketchbook.bench.filter;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sketchbook.bench.harness.Fixture;
import io.sketchbook.bench.harness.Workspace;
import io.sketchbook.bench.keys.Input;
import io.sketchbook.bench.keys.Keys;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A contender's filter on disk, half full and full, so that no benchmark has to fill one.
 *
 * <p>Both are filled through the contender's own adds, with the first keys of either series: one
 * text to fifteen numbers. A peer's images of generated keys serve later runs too.
 */
record Images(Contender contender, long capacity, double fpp, Input input) implements Fixture {
  private static final int ERROR_TRIALS = 1000 * Filter.BLOCK;

  /** Sketchbook creates files in writes of this size, which decides how Linux caches them. */
  private static final int WRITE_SIZE = 64 << 10;

  Images(Contender contender, long capacity) {
    this(contender, capacity, Filter.FPP, Input.URLS);
  }

  Filter open(Path directory) throws IOException {
    return contender.open(directory, capacity, fpp);
  }

  /** Returns how many texts the full image holds. */
  long texts() {
    return capacity / 16;
  }

  /** Returns how many numbers the full image holds. */
  long numbers() {
    return capacity - texts();
  }

  /** Returns the first index that is in no image, in either series. */
  long firstNewKey() {
    return capacity;
  }

  /**
   * Returns the index at which adds from there on leave the half-full image three quarters full.
   */
  long lastNewKey() {
    return capacity + capacity / 4;
  }

  /**
   * Returns how many adds fault in nearly every page, at 1% about eight to a page. Of a filter that
   * fits in the cache they also fetch nearly every line, which another core may hold.
   */
  long keysToWarmUp() {
    return Math.max(capacity / 400, Math.min(capacity / 10, 100_000));
  }

  Path copyOfHalf() throws IOException {
    return copy(home().resolve("half"), Workspace.newScratchDirectory());
  }

  Path copyOfFull() throws IOException {
    return copy(home().resolve("full"), Workspace.newScratchDirectory());
  }

  @Override
  public Map<String, String> prepare() throws IOException {
    Path figures = home().resolve("figures");
    if (!contender.isPeer || input.isFromThisMachine() || Files.notExists(figures)) {
      Workspace.delete(home());
      Path half = Files.createDirectories(home().resolve("half"));
      addHalf(half, 0);
      Path full = copy(half, home().resolve("full"));
      addHalf(full, 1);
      // Written last, so that it also marks the images as complete.
      Files.write(figures, measure(full));
    }
    List<String> lines = Files.readAllLines(figures);
    Map<String, String> named = new LinkedHashMap<>();
    named.put("bits a key", lines.get(0));
    named.put("false positives", lines.get(1));
    return named;
  }

  Path home() {
    return Workspace.cache(contender + "-" + capacity + "-" + fpp + "-" + input);
  }

  private void addHalf(Path directory, int half) throws IOException {
    try (Filter filter = open(directory)) {
      addQuarter(filter, 2 * half);
      addQuarter(filter, 2 * half + 1);
      filter.save();
    }
    // Or else the kernel would write the files back during a timing.
    for (Path file : files(directory)) {
      WordFile.sync(file);
    }
  }

  private void addQuarter(Filter filter, int quarter) {
    // Spreads the keys over the last window, so that every live generation holds some.
    filter.backdate(0.33 * (3 - quarter));
    filter.addNumbers(quarter * numbers() / 4, (quarter + 1) * numbers() / 4, true);
    for (long index = quarter * texts() / 4; index < (quarter + 1) * texts() / 4; index++) {
      filter.add(input.text(index));
    }
  }

  private List<String> measure(Path full) throws IOException {
    try (Filter filter = open(full)) {
      long trials = Math.min(ERROR_TRIALS, capacity / Filter.BLOCK * Filter.BLOCK);
      long[] keys = new long[Filter.BLOCK];
      long errors = 0;
      for (long done = 0; done < trials; done += keys.length) {
        errors += filter.containsBatches(Keys.numbers(firstNewKey() + done, keys));
      }
      return List.of(
          String.format(Locale.ROOT, "%.2f", (double) filter.bits() / capacity),
          String.format(Locale.ROOT, "%.3g%%", 100.0 * errors / trials));
    }
  }

  private static Path copy(Path source, Path target) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(WRITE_SIZE);
    for (Path file : files(source)) {
      Path copy = target.resolve(source.relativize(file));
      Files.createDirectories(copy.getParent());
      try (FileChannel in = FileChannel.open(file);
          FileChannel out = FileChannel.open(copy, CREATE_NEW, WRITE)) {
        while (in.read(buffer) > 0 || buffer.position() > 0) {
          out.write(buffer.flip());
          buffer.compact();
        }
      }
    }
    return target;
  }

  private static List<Path> files(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths.filter(Files::isRegularFile).toList();
    }
  }
}
