package examples;

import io.sketchbook.Bounds;
import io.sketchbook.HyperLogLog;
import io.sketchbook.SketchStore;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** Counts each day's unique visitors in 16 KiB, and the week's from those seven sketches alone. */
public final class UniqueVisitors {
  private static final LocalDate MONDAY = LocalDate.of(2026, 1, 5);

  private UniqueVisitors() {}

  public static void main(String[] args) {
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      List<String> week = new ArrayList<>();
      for (int day = 0; day < 7; day++) {
        HyperLogLog visitors = store.hyperLogLog("visitors/" + MONDAY.plusDays(day));
        // 50,000 people come each day, and 40,000 of them came the day before.
        for (int person = 0; person < 50_000; person++) {
          visitors.add("user-" + (day * 10_000 + person));
        }
        System.out.println(visitors.name() + ": " + visitors.estimate());
        week.add(visitors.name());
      }

      // The days add up to 350,000. Their union counts each of the 110,000 people once.
      Bounds union = store.unionBounds(week);
      System.out.println(
          "week: " + union.estimate() + " (" + union.lower() + " to " + union.upper() + ")");
    }
  }
}
