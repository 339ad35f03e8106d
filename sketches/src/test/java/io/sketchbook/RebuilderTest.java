package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.manual.GuardedTable;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Debugger;
import io.sketchbook.testkit.Step;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The nightly rebuild of docs/rebuild.md misses no row. */
@Tag("slow")
class RebuilderTest extends StoreFixture {
  private final Queue<String> rows = new ConcurrentLinkedQueue<>();

  /** Scans a snapshot, which is the least that a database may show. */
  private class Rows implements GuardedTable.Database {
    @Override
    public void insertAndCommit(List<String> keys) {
      rows.addAll(keys);
    }

    @Override
    public void scan(Consumer<String> keys) {
      List.copyOf(rows).forEach(keys);
    }
  }

  /** Runs a rebuild on its own thread, by steps: 1 creates, 2 scans and 3 replaces. */
  private final class SteppedJob extends Rows {
    private final Phaser turns = new Phaser(2);
    private final Thread thread = new Thread(this::run);
    private volatile boolean scanning;
    private int steps;

    SteppedJob() {
      thread.setDaemon(true);
      thread.start();
    }

    @Override
    public void scan(Consumer<String> keys) {
      scanning = true;
      meet(2);
      super.scan(keys);
      meet(2);
    }

    void runTo(int step) {
      for (; steps < step; steps++) {
        meet(2);
      }
    }

    /** Meets the other thread. A step of the job lies between two meetings. */
    void meet(int times) {
      for (int i = 0; i < times; i++) {
        turns.arriveAndAwaitAdvance();
      }
    }

    /** Returns once the job scans, or sleeps between two tries for a lock. */
    boolean getsToScan() {
      while (!scanning && thread.getState() != Thread.State.TIMED_WAITING) {
        Thread.onSpinWait();
      }
      return scanning;
    }

    private void run() {
      try {
        meet(1);
        GuardedTable.rebuild(store, this, 100);
      } finally {
        turns.arriveAndDeregister();
      }
    }
  }

  /** Rebuilds from a table of one row. */
  static final class Job {
    public static void main(String[] args) {
      try (SketchStore store = SketchStore.open(Path.of(args[0]))) {
        Rebuilder.of(store, "users")
            .rebuild(ScalableBloomSpec.of(100, 1e-6), staged -> staged.add("row"));
      }
    }
  }

  /** Sends a commit, and waits for an answer that never comes. */
  static final class Inserter {
    static final List<String> KEYS = List.of("first", "second");

    public static void main(String[] args) throws IOException {
      try (SketchStore store = SketchStore.open(Path.of(args[0]));
          Rebuilder.Insert insert = Rebuilder.of(store, "users").beginInsert()) {
        KEYS.forEach(insert::add);
        System.out.println("committing");
        ChildJvm.receive();
      }
    }
  }

  @BeforeEach
  void buildTheFirstFilter() {
    GuardedTable.rebuild(store, new Rows(), 100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyOrderOfOneInsertAndOneRebuild(boolean failsAfterCommit) {
    for (int atStart = 0; atStart <= 3; atStart++) {
      for (int atCommit = atStart; atCommit <= 3; atCommit++) {
        for (int afterCommit = atCommit; afterCommit <= 3; afterCommit++) {
          assertThat(isFoundAfter(atStart, atCommit, afterCommit, failsAfterCommit))
              .as("the job at steps %d, %d, %d", atStart, atCommit, afterCommit)
              .isTrue();
        }
      }
    }
  }

  @Test
  void noRowIsEverMissedWhileRebuildsSucceedAndFail() throws Exception {
    Queue<String> returned = new ConcurrentLinkedQueue<>();
    AtomicBoolean done = new AtomicBoolean();
    Threads.run(
        3,
        thread -> {
          try (SketchStore own = SketchStore.open(directory)) {
            GuardedTable table = new GuardedTable(own, new Rows());
            for (int night = 0; thread == 0 && night < 20; night++) {
              own.scalableBloom("users.staged", 1, 0.5); // Left by a job that died.
              GuardedTable.rebuild(own, new Rows(), 1000);
              assertThat(List.copyOf(returned).stream().filter(key -> !table.mightHave(key)))
                  .isEmpty();
            }
            done.compareAndSet(false, thread == 0);
            for (long row = 0; !done.get(); row++) {
              String key = thread + "/" + row;
              table.insert(List.of(key));
              returned.add(key);
              assertThat(table.mightHave(key)).isTrue();
              Thread.sleep(row % 8 == 0 ? 1 : 0);
            }
          }
        });
    assertThat(returned).isNotEmpty().allMatch(new GuardedTable(store, new Rows())::mightHave);
  }

  @Test
  void aRebuildForgetsDeletedRows() {
    GuardedTable table = new GuardedTable(store, new Rows());
    table.insert(List.of("kept", "deleted"));
    rows.remove("deleted");
    GuardedTable.rebuild(store, new Rows(), 100);
    assertThat(table.mightHave("kept")).isTrue();
    assertThat(table.mightHave("deleted")).isFalse();
  }

  @Test
  void aSecondJobWaitsUntilTheFirstHasSwapped() throws Exception {
    rows.add("row");
    try (Debugger first = Debugger.start(Job.class, directory)) {
      first.runTo(Step.entryTo(SketchStore.class.getName(), "replace"), 1);
      SteppedJob second = new SteppedJob();
      second.meet(1);
      assertThat(second.getsToScan()).isFalse();
      first.resume();
      first.child().finish();
      second.meet(1);
      assertThat(new GuardedTable(store, new Rows()).mightHave("row")).isTrue();
      second.meet(4);
    }
    assertThat(store.names()).containsExactly("users");
  }

  @Test
  void aCommitThatLandsRebuildsAfterItsInserterWasKilledIsFound() throws Exception {
    try (ChildJvm inserter = ChildJvm.start(ChildJvm.mapping(0), Inserter.class, directory)) {
      inserter.expect("committing");
    }
    GuardedTable table = new GuardedTable(store, new Rows());
    for (int night = 0; night < 3; night++) {
      table.insert(List.of("a row that uses the same record"));
      GuardedTable.rebuild(store, new Rows(), 100);
    }
    assertThat(Inserter.KEYS).allMatch(table::mightHave);
  }

  @Test
  void failedInsertsShareOneRecordWhichGoesWhenIdleForADay() throws IOException {
    Rebuilder rebuilder = Rebuilder.of(store, "users");
    for (long key = 0; key < 1000; key++) {
      try (Rebuilder.Insert failed = rebuilder.beginInsert()) {
        failed.add(key);
      }
    }
    assertThat(records()).hasSizeBetween(1, 2); // Midnight may pass.
    MembershipFilter live = store.open("users", MembershipFilter.class);
    ageRecords(Duration.ofHours(23));
    rebuildTwice();
    assertThat(Keys.found(live, 0, 1000)).isEqualTo(1000);
    ageRecords(Duration.ofHours(25));
    rebuildTwice();
    assertThat(Keys.found(live, 0, 1000)).isZero();
    assertThat(records()).isEmpty();
  }

  @Test
  void withNoRebuildAnInsertRemovesOldRecordsButNotOneThatIsInUse() throws IOException {
    Rebuilder.of(store, "another").beginInsert().close();
    List<Path> abandoned = records();
    try (Rebuilder.Insert slow = Rebuilder.of(store, "users").beginInsert()) {
      slow.add("slow");
      ageRecords(Duration.ofDays(3));
      Rebuilder.of(store, "users").beginInsert().committed();
      assertThat(records()).hasSize(2).doesNotContainAnyElementsOf(abandoned);
      rebuildTwice();
      assertThat(new GuardedTable(store, new Rows()).mightHave("slow")).isTrue();
    }
  }

  @Test
  void keysOfEveryFormArePendingEvenBeforeTheFirstFilterAndAfterATornRecord() throws IOException {
    store.delete("users");
    Rebuilder rebuilder = Rebuilder.of(store, "users");
    rebuilder.beginInsert().close();
    Files.write(records().get(0), new byte[3]);
    try (Rebuilder.Insert insert = rebuilder.beginInsert()) {
      KeyBatch batch = new KeyBatch(5000);
      LongStream.range(1, 5001).forEach(batch::add);
      insert.add(0);
      insert.addAll(batch);
      insert.add("text");
      insert.add(new byte[] {'b'});
      rebuildTwice();
    }
    MembershipFilter live = store.open("users", MembershipFilter.class);
    assertThat(Keys.found(live, 0, 5001)).isEqualTo(5001);
    assertThat(List.of("text", "b")).allMatch(live::mightContain);
  }

  @Test
  void aScanThatThrowsLeavesTheLiveFilterAndNoStagedOne() {
    GuardedTable table = new GuardedTable(store, new Rows());
    table.insert(List.of("row"));
    IOException failure = new IOException("the connection is lost");
    Rebuilder.Scan<IOException> broken =
        staged -> {
          throw failure;
        };
    assertThatThrownBy(
            () -> Rebuilder.of(store, "users").rebuild(ScalableBloomSpec.of(9, 0.01), broken))
        .isSameAs(failure);
    assertThat(store.names()).containsExactly("users");
    assertThat(table.mightHave("row")).isTrue();
  }

  @Test
  void anEndedInsertAndAReadOnlyStoreAreRefused() {
    Rebuilder.Insert insert = Rebuilder.of(store, "users").beginInsert();
    insert.committed();
    assertThatThrownBy(() -> insert.add("late")).hasMessageContaining("has ended");
    try (SketchStore readOnly = SketchStore.openReadOnly(directory)) {
      assertThatThrownBy(() -> Rebuilder.of(readOnly, "users"))
          .isInstanceOf(UnsupportedOperationException.class);
    }
  }

  private void rebuildTwice() {
    GuardedTable.rebuild(store, new Rows(), 100);
    GuardedTable.rebuild(store, new Rows(), 100);
  }

  private List<Path> records() throws IOException {
    return filesIn(directory.resolve(".rebuilds"));
  }

  private void ageRecords(Duration age) throws IOException {
    for (Path record : records()) {
      Files.setLastModifiedTime(record, FileTime.from(Instant.now().minus(age)));
    }
  }

  private boolean isFoundAfter(int atStart, int atCommit, int afterCommit, boolean fails) {
    String key = "row " + rows.size();
    SteppedJob job = new SteppedJob();
    GuardedTable table =
        new GuardedTable(
            store,
            new Rows() {
              @Override
              public void insertAndCommit(List<String> keys) {
                job.runTo(atCommit);
                super.insertAndCommit(keys);
                job.runTo(afterCommit);
                if (fails) {
                  throw new CancellationException();
                }
              }
            });
    job.runTo(atStart);
    if (fails) {
      assertThatThrownBy(() -> table.insert(List.of(key)))
          .isInstanceOf(CancellationException.class);
    } else {
      table.insert(List.of(key));
      assertThat(table.mightHave(key)).isTrue();
    }
    job.runTo(3);
    return table.mightHave(key);
  }
}
