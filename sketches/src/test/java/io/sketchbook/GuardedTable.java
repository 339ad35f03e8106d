package io.sketchbook;

import java.util.function.Consumer;

/** The code of docs/rebuild.md: a filter in front of a table, rebuilt while rows are inserted. */
final class GuardedTable {
  interface Database {
    void insertAndCommit(String key);

    /** Gives every key that was committed before this call, and is still there. */
    void scan(Consumer<String> keys);
  }

  private static final String LIVE = "users";
  private static final String STAGED = "users.staged";

  private final SketchStore store;
  private final Database database;
  private final MembershipFilter live;

  GuardedTable(SketchStore store, Database database) {
    this.store = store;
    this.database = database;
    live = store.open(LIVE, MembershipFilter.class);
  }

  boolean mightHave(String key) {
    return live.mightContain(key);
  }

  void insert(String key) {
    remember(key);
    database.insertAndCommit(key);
    remember(key);
  }

  private void remember(String key) {
    try {
      store.find(STAGED, MembershipFilter.class).ifPresent(staged -> staged.add(key));
    } catch (NoSuchSketchException expected) {
      // That rebuild was given up, and the next has yet to scan.
    }
    live.add(key);
  }

  static void rebuild(SketchStore store, Database database, long expectedRows) {
    store.delete(STAGED);
    try (var staged = store.scalableBloom(STAGED, expectedRows, 1e-6)) {
      database.scan(staged::add);
    }
    store.replace(LIVE, STAGED);
  }
}
