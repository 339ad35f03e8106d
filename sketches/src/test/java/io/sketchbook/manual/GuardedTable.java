package io.sketchbook.manual;

import io.sketchbook.MembershipFilter;
import io.sketchbook.Rebuilder;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.SketchStore;
import java.util.List;
import java.util.function.Consumer;

/** The code of docs/rebuild.md: a filter in front of a table, rebuilt while rows are inserted. */
public final class GuardedTable {
  public interface Database {
    void insertAndCommit(List<String> keys);

    /** Gives every key that was committed before this call, and is still there. */
    void scan(Consumer<String> keys);
  }

  private final Database database;
  private final Rebuilder rebuilder;
  private final MembershipFilter live;

  public GuardedTable(SketchStore store, Database database) {
    this.database = database;
    live = store.open("users", MembershipFilter.class);
    rebuilder = Rebuilder.of(store, "users");
  }

  public boolean mightHave(String key) {
    return live.mightContain(key);
  }

  public void insert(List<String> keys) {
    try (Rebuilder.Insert insert = rebuilder.beginInsert()) {
      keys.forEach(insert::add);
      database.insertAndCommit(keys);
      insert.committed();
    }
  }

  public static void rebuild(SketchStore store, Database database, long expectedRows) {
    Rebuilder.of(store, "users")
        .rebuild(ScalableBloomSpec.of(expectedRows, 1e-6), staged -> database.scan(staged::add));
  }
}
