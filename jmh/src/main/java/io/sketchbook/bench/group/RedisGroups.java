package io.sketchbook.bench.group;

import io.sketchbook.bench.harness.Redis;
import io.sketchbook.bench.harness.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A HyperLogLog for each page in a Redis server. */
record RedisGroups(Redis redis) {
  /** It keeps only the best so far, which is faster than sorting all pages. */
  private static final String TOP_SCRIPT =
      """
      local n, best = tonumber(ARGV[1]), {}
      for _, page in ipairs(redis.call('KEYS', '*')) do
        local count = redis.call('PFCOUNT', page)
        if #best < n or count > best[n][2] then
          best[math.min(#best + 1, n)] = {page, count}
          table.sort(best, function(a, b) return a[2] > b[2] end)
        end
      end
      for rank, entry in ipairs(best) do best[rank] = entry[1] end
      return best
      """;

  /** Returns the nanoseconds a pair of a pipeline whose commands were encoded beforehand. */
  double add(Visits visits) throws IOException, InterruptedException {
    Path commands =
        visits.writeTo(
            Workspace.newScratchDirectory().resolve("commands"),
            (page, user) -> Redis.command("PFADD", page, user));
    long start = System.nanoTime();
    redis.pipe(commands);
    return (double) (System.nanoTime() - start) / visits.count();
  }

  List<String> top(int n) throws IOException, InterruptedException {
    return redis.run("redis-cli", "-e", "EVAL", TOP_SCRIPT, "0", Integer.toString(n));
  }
}
