package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Redis;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;

/** Steady traffic of new keys into sketches that forget, on a clock that the traffic drives. */
final class SetExpiry {
  private static final Duration WINDOW = Duration.ofHours(1);
  private static final int STEPS_PER_WINDOW = 100;
  private static final int WINDOWS_TO_SETTLE = 2;
  private static final int WINDOWS_TIMED = 3;

  private record Cost(double nanos, double bits) {}

  private SetExpiry() {}

  static String run(Lab lab, long keysPerWindow) throws IOException, InterruptedException {
    Cost ours = cost(FingerprintSetSpec.of(WINDOW), keysPerWindow);
    Cost filter = cost(ExpiringBloomSpec.of(keysPerWindow, 1e-9, WINDOW), keysPerWindow);
    Table table =
        new Table(
            "in batches",
            "ns a key",
            "bits a key",
            "the set is times as fast (target)",
            "times as small (target)");
    table.add("fingerprint set", number(ours.nanos()), number(ours.bits()), "", "");
    table.add(
        "expiring filter at 1e-9",
        number(filter.nanos()),
        number(filter.bits()),
        lab.targets().judge(filter.nanos() / ours.nanos(), 2.0),
        lab.targets().judge(filter.bits() / ours.bits(), 1.5));
    OptionalDouble redis = redisNanos(keysPerWindow);
    if (redis.isPresent()) {
      table.add(
          "Redis `SET NX EX`, pipelined over a Unix socket",
          number(redis.getAsDouble()),
          "",
          lab.targets().judge(redis.getAsDouble() / ours.nanos(), 10.0),
          "");
    }
    return table.section(
            String.format(
                Locale.ROOT, "Forgetting, with %,d new keys in each window", keysPerWindow))
        + (redis.isPresent() ? "" : Redis.LEFT_OUT);
  }

  private static Cost cost(FilterSpec<?> spec, long keysPerWindow) throws IOException {
    AtomicLong millis = new AtomicLong();
    long keysPerStep = keysPerWindow / STEPS_PER_WINDOW;
    double nanos = 0;
    double bytes = 0;
    try (SketchStore store =
        SketchStore.builder(Workspace.newScratchDirectory())
            .clock(() -> Instant.ofEpochMilli(millis.get()))
            .open()) {
      MembershipFilter filter = store.openOrCreate("recent", spec);
      for (long step = 0; step < (WINDOWS_TO_SETTLE + WINDOWS_TIMED) * STEPS_PER_WINDOW; step++) {
        millis.addAndGet(WINDOW.toMillis() / STEPS_PER_WINDOW);
        Numbers keys = new Numbers(step * keysPerStep, keysPerStep);
        double taken = Lab.nanos(() -> keys.addTo(filter));
        if (step >= WINDOWS_TO_SETTLE * STEPS_PER_WINDOW) {
          nanos += taken;
          bytes += (double) filter.sizeInBytes();
        }
      }
    }
    int steps = WINDOWS_TIMED * STEPS_PER_WINDOW;
    return new Cost(nanos / steps / keysPerStep, 8 * bytes / steps / keysPerWindow);
  }

  private static OptionalDouble redisNanos(long keys) throws IOException, InterruptedException {
    if (!Redis.isInstalled()) {
      return OptionalDouble.empty();
    }
    try (Redis redis = new Redis()) {
      String arguments =
          "-c 1 -P 1000 -r 2000000000 --csv -n " + keys + " SET __rand_int__ 1 NX EX 3600";
      List<String> rows = redis.run("redis-benchmark", arguments.split(" ", -1));
      return OptionalDouble.of(
          1e9 / Double.parseDouble(rows.get(rows.size() - 1).split("\",\"", -1)[1]));
    }
  }
}
