package examples;

import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import java.nio.file.Path;
import java.util.Random;

/** Finds the five hottest keys of a cache. Counts add up over all processes, and over restarts. */
public final class HotKeys {
  private HotKeys() {}

  public static void main(String[] args) {
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      TopK hot = store.topK("cache/hot", 5);

      // Among a million products, the n-th is asked for about 1/n as often as the first.
      Random requests = new Random(1);
      for (int i = 0; i < 200_000; i++) {
        hot.add("product-" + (long) Math.pow(1_000_000, requests.nextDouble()));
      }

      for (TopK.Entry entry : hot.top()) {
        System.out.println(entry.text() + ": " + entry.count() + " of " + hot.total());
      }
    }
  }
}
