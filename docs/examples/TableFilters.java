package examples;

import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.format.KeyHash;
import java.nio.file.Path;
import java.util.List;

/** Keeps a filter for each of 5,000 table files, so that a lookup reads only those that matter. */
public final class TableFilters {
  private static final int ROWS = 1_000;

  private TableFilters() {}

  public static void main(String[] args) {
    Path directory = Path.of(args[0]);
    int tables = args.length > 1 ? Integer.parseInt(args[1]) : 5_000;

    try (SketchStore store = SketchStore.open(directory)) {
      for (int table = 0; table < tables; table++) {
        // A lookup asks every filter, so at this rate one in 200 reads a table in vain.
        BloomFilter filter = store.bloom("tables/" + table, ROWS, 1e-6);
        for (int row = 0; row < ROWS; row++) {
          filter.add("order-" + (table * ROWS + row));
        }
      }
    }

    // A reader, in this process or another, maps the filters and has nothing to load.
    try (SketchStore store = SketchStore.openReadOnly(directory)) {
      List<BloomFilter> filters =
          store.names("tables/").stream().map(name -> store.open(name, BloomFilter.class)).toList();
      for (String key : List.of("order-42", "order-" + (tables * ROWS - 1), "order-none")) {
        System.out.println(key + " may be in " + tablesToRead(filters, key));
      }
    }
  }

  private static List<String> tablesToRead(List<BloomFilter> filters, String key) {
    long hash = KeyHash.of(key); // Once, for all the filters.
    return filters.stream()
        .filter(filter -> filter.mightContainHash(hash))
        .map(BloomFilter::name)
        .toList();
  }
}
