package examples;

import io.sketchbook.DistinctCounts;
import io.sketchbook.KeyCount;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.SketchStore;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;

/** Counts the unique visitors of every page in one file a day, and keeps a week of those files. */
public final class UniqueVisitors {
  private static final String PREFIX = "visitors/";
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 5);
  private static final int DAYS = 9;
  private static final int DAYS_KEPT = 7;

  private UniqueVisitors() {}

  public static void main(String[] args) {
    try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
      for (int day = 0; day < DAYS; day++) {
        LocalDate today = FIRST_DAY.plusDays(day);
        try (KeyedHyperLogLog visitors = store.keyedHyperLogLog(PREFIX + today)) {
          addVisits(visitors, day);
        }
        dropDaysUpTo(store, today.minusDays(DAYS_KEPT));
      }

      List<KeyedHyperLogLog> days =
          store.names(PREFIX).stream()
              .map(name -> store.open(name, KeyedHyperLogLog.class))
              .toList();
      System.out.println("today /page/1000: " + days.get(days.size() - 1).estimate("/page/1000"));

      // The days of /page/1 add up to 70,000. Their union counts each of the 22,000 people once.
      DistinctCounts week = DistinctCounts.unionOf(days);
      for (KeyCount page : week.top(3)) {
        System.out.println("week " + page.text() + ": " + page.count());
      }
      System.out.println("all pages: " + week.totalBounds().estimate());
    }
  }

  /** 10,000 people come, of whom 8,000 came the day before. Every nth of them sees page n. */
  private static void addVisits(KeyedHyperLogLog visitors, int day) {
    int first = day * 2_000;
    for (int page = 1; page <= 1_000; page++) {
      for (int person = first + Math.floorMod(-first, page);
          person < first + 10_000;
          person += page) {
        visitors.add("/page/" + page, "user-" + person);
      }
    }
  }

  /** Names that end in ISO dates sort by their dates. */
  private static void dropDaysUpTo(SketchStore store, LocalDate last) {
    for (String name : store.names(PREFIX)) {
      if (name.compareTo(PREFIX + last) <= 0) {
        store.delete(name);
      }
    }
  }
}
