package examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.CountMinSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingCountMin;
import io.sketchbook.SlidingCountMinSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Allows each address 100 requests a minute, over all processes that share the store. It reads an
 * address from each line. Its second argument is the peak of requests a second, of all processes.
 */
public final class RateLimiter {
  private static final int LIMIT = 100;
  private static final Duration WINDOW = Duration.ofMinutes(1);

  /** The most requests of others that an address is charged with, but for one in 100. */
  private static final int TOLERANCE = LIMIT / 2;

  private RateLimiter() {}

  public static void main(String[] args) throws IOException {
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      SlidingCountMin requests = store.openOrCreate("requests", specFor(Long.parseLong(args[1])));
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String address = input.readLine(); address != null; address = input.readLine()) {
        System.out.println((allows(requests, address) ? "allowed " : "refused ") + address);
      }
    }
  }

  /** Sizes the sketch. Its error is a share of all requests in the window, and one slice more. */
  public static SlidingCountMinSpec specFor(long peakRequestsPerSecond) {
    double counted = 1.1 * WINDOW.toSeconds() * peakRequestsPerSecond;
    return CountMinSpec.of(TOLERANCE / counted, 0.01).sliding(WINDOW);
  }

  /** Refused requests count too, so an address stays refused until it slows down. */
  public static boolean allows(SlidingCountMin requests, String address) {
    return requests.add(address) <= LIMIT;
  }
}
