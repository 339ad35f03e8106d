package examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * One of a crawler's workers. It reads URLs from standard input, and fetches those that no worker
 * has seen. Start as many as you like on one store.
 *
 * <p>Fetching and remembering are two steps, and a worker can die between them. Their order decides
 * whether that repeats a page or loses it.
 */
public final class Crawler {
  private Crawler() {}

  public static void main(String[] args) {
    boolean neverTwice = args.length == 2 && args[1].equals("--at-most-once");
    if (args.length != 1 && !neverTwice) {
      System.err.println("usage: Crawler STORE [--at-most-once] < URLS");
      System.exit(2);
    }
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      // It grows with the crawl, and mistakes at most one new URL in a million for a seen one.
      MembershipFilter seen = store.scalableBloom("crawler/seen", 100_000, 1e-6);
      var urls = new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines();
      if (neverTwice) {
        urls.forEach(url -> atMostOnce(seen, url, Crawler::fetch));
      } else {
        urls.forEach(url -> atLeastOnce(seen, url, Crawler::fetch));
      }
    }
  }

  /**
   * Query, act, add. A URL whose fetch fails or is killed stays unseen, so it is fetched when it
   * comes again. The price is a repeat: after a crash, or when two workers meet it at once. The
   * fetch must store its page before it returns: a kill loses one that it has only buffered.
   */
  public static void atLeastOnce(MembershipFilter seen, String url, Consumer<String> fetch) {
    if (!seen.mightContain(url)) {
      fetch.accept(url);
      seen.add(url);
    }
  }

  /**
   * Add, then act. Of all workers, only one is ever told true. The price is a loss: if its fetch
   * fails or is killed, the URL stays seen, and nobody fetches it.
   */
  public static void atMostOnce(MembershipFilter seen, String url, Consumer<String> fetch) {
    if (seen.add(url)) {
      fetch.accept(url);
    }
  }

  /** A real crawler would download the page here, and queue its links. */
  private static void fetch(String url) {
    System.out.println("fetched " + url);
  }
}
