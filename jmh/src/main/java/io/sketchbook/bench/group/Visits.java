package io.sketchbook.bench.group;

import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.keys.Block;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;

/**
 * Pairs of a page and a user, the same each time. There are a tenth as many pages and users as
 * visits. Pages are drawn by Zipf's law with exponent 1, and users evenly.
 */
record Visits(long count) {
  private static final int VISITS_PER_PAGE = 10;

  /** Returns the nanoseconds a pair that some work takes, without the making of the strings. */
  double nanosIn(BiConsumer<String[], String[]> pagesAndUsers) {
    SplittableRandom random = new SplittableRandom(1);
    double nanos = 0;
    for (long left = count; left > 0; left -= Block.BATCH) {
      String[] pages = new String[(int) Math.min(left, Block.BATCH)];
      String[] users = new String[pages.length];
      for (int i = 0; i < pages.length; i++) {
        pages[i] = nextPage(random);
        users[i] = nextUser(random);
      }
      nanos += Lab.nanos(() -> pagesAndUsers.accept(pages, users));
    }
    return nanos / count;
  }

  /** Writes the text of each pair, and syncs the file so that no timing has its write-back. */
  Path writeTo(Path file, BinaryOperator<String> text) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    try (Writer out = Files.newBufferedWriter(file);
        FileChannel channel = FileChannel.open(file)) {
      for (long visit = 0; visit < count; visit++) {
        out.write(text.apply(nextPage(random), nextUser(random)));
      }
      out.flush();
      channel.force(false);
    }
    return file;
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%,d Zipf visits to %,d possible pages", count, pages());
  }

  private long pages() {
    return count / VISITS_PER_PAGE;
  }

  private String nextUser(SplittableRandom random) {
    return "user-" + random.nextLong(pages());
  }

  /** Rounds a draw from the density 1/x, and rejects the excess of its integral over 1/rank. */
  private String nextPage(SplittableRandom random) {
    while (true) {
      long rank = Math.round(0.5 * Math.pow(2.0 * pages() + 1, random.nextDouble()));
      if (random.nextDouble() * rank * Math.log((rank + 0.5) / (rank - 0.5)) <= 1) {
        return "/page/" + rank;
      }
    }
  }
}
