package io.sketchbook.bench.count;

import static io.sketchbook.bench.count.WindowsSuite.FINE_COUNTS;
import static io.sketchbook.bench.count.WindowsSuite.WINDOW;
import static io.sketchbook.bench.harness.Table.number;

import com.google.common.math.Quantiles;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Redis;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** A rate limit's count of requests by address: in a sliding Count-Min, and in Redis. */
final class RateLimits {
  private static final int REQUESTS = 500_000;
  private static final int ADDRESSES = 100_000;
  private static final int LIMIT = 100;
  private static final int ROUNDS = 5;

  private RateLimits() {}

  static String run(Lab lab) throws IOException, InterruptedException {
    if (!Redis.isInstalled()) {
      return Redis.LEFT_OUT;
    }
    List<String> requests =
        new Random(1)
            .ints(lab.shrink(REQUESTS), 0, ADDRESSES)
            .mapToObj(i -> "10." + (i >> 16) + "." + (i >> 8 & 0xFF) + "." + (i & 0xFF))
            .toList();
    Path commands = encode(requests);
    double[] ours = new double[ROUNDS];
    double[] theirs = new double[ROUNDS];
    try (SketchStore store = lab.newStore();
        Redis redis = new Redis()) {
      SlidingCountMin counts = store.openOrCreate("requests", FINE_COUNTS.sliding(WINDOW));
      for (int round = 0; round < ROUNDS; round++) {
        ours[round] = Lab.nanos(() -> admit(counts, requests));
        long start = System.nanoTime();
        redis.pipe(commands);
        theirs[round] = (double) (System.nanoTime() - start);
      }
    }
    double ourNanos = Quantiles.median().compute(ours) / requests.size();
    double theirNanos = Quantiles.median().compute(theirs) / requests.size();
    Table table = new Table("ns a request", "sliding Count-Min", "Redis", "times as fast (target)");
    table.add(
        "`add` with its estimate; pipelined `INCR` and `EXPIRE`",
        number(ourNanos),
        number(theirNanos),
        lab.targets().judge(theirNanos / ourNanos, 5.0));
    return table.section(
        String.format(
            Locale.ROOT,
            "A rate limit, %,d requests from %,d addresses",
            requests.size(),
            ADDRESSES));
  }

  /** Uses each estimate, so that the JIT cannot leave it out. */
  private static void admit(SlidingCountMin counts, List<String> requests) {
    for (String address : requests) {
      if (counts.add(address) > LIMIT) {
        throw new IllegalStateException(address + " was refused, though it is within the limit");
      }
    }
  }

  private static Path encode(List<String> requests) throws IOException {
    Path file = Workspace.newScratchDirectory().resolve("commands");
    String seconds = Long.toString(WINDOW.toSeconds());
    try (Writer out = Files.newBufferedWriter(file)) {
      for (String address : requests) {
        out.write(Redis.command("INCR", address) + Redis.command("EXPIRE", address, seconds));
      }
    }
    return file;
  }
}
