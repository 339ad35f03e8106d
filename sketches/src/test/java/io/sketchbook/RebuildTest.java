package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The nightly rebuild of docs/rebuild.md misses no row. */
class RebuildTest extends StoreFixture {
  private final Queue<String> rows = new ConcurrentLinkedQueue<>();

  /** Scans a snapshot, which is the least that a database may show. */
  private class Rows implements GuardedTable.Database {
    @Override
    public void insertAndCommit(String key) {
      rows.add(key);
    }

    @Override
    public void scan(Consumer<String> keys) {
      List.copyOf(rows).forEach(keys);
    }
  }

  /** Runs a rebuild on its own thread, by steps: 1 creates, 2 scans and 3 replaces. */
  private final class SteppedJob extends Rows {
    private final Phaser turns = new Phaser(2);
    private int steps;

    SteppedJob() {
      new Thread(
              () -> {
                try {
                  turns.arriveAndAwaitAdvance();
                  GuardedTable.rebuild(store, this, 100);
                } finally {
                  turns.arriveAndDeregister();
                }
              })
          .start();
    }

    @Override
    public void scan(Consumer<String> keys) {
      pause();
      super.scan(keys);
      pause();
    }

    void runTo(int step) {
      for (; steps < step; steps++) {
        pause();
      }
    }

    /** Meets the other thread twice: a step of the job lies between the two meetings. */
    private void pause() {
      turns.arriveAndAwaitAdvance();
      turns.arriveAndAwaitAdvance();
    }
  }

  @BeforeEach
  void buildTheFirstFilter() {
    GuardedTable.rebuild(store, new Rows(), 100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyOrderOfOneInsertAndOneRebuild(boolean diesAfterCommit) {
    for (int atStart = 0; atStart <= 3; atStart++) {
      for (int atCommit = atStart; atCommit <= 3; atCommit++) {
        for (int afterCommit = atCommit; afterCommit <= 3; afterCommit++) {
          boolean documentedGap = diesAfterCommit && atStart == 0 && atCommit >= 2;
          assertThat(isFoundAfter(atStart, atCommit, afterCommit, diesAfterCommit))
              .as("the job at steps %d, %d, %d", atStart, atCommit, afterCommit)
              .isEqualTo(!documentedGap);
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
              table.insert(key);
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
    table.insert("kept");
    table.insert("deleted");
    rows.remove("deleted");
    GuardedTable.rebuild(store, new Rows(), 100);
    assertThat(table.mightHave("kept")).isTrue();
    assertThat(table.mightHave("deleted")).isFalse();
  }

  @Test
  void thePageShowsTheTestedCode() throws IOException {
    String source = Files.readString(Path.of("src/test/java/io/sketchbook/GuardedTable.java"));
    assertThat(
            Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs/rebuild.md")))
                .results())
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
  }

  private boolean isFoundAfter(int atStart, int atCommit, int afterCommit, boolean dies) {
    String key = "row " + rows.size();
    SteppedJob job = new SteppedJob();
    GuardedTable table =
        new GuardedTable(
            store,
            new Rows() {
              @Override
              public void insertAndCommit(String row) {
                job.runTo(atCommit);
                super.insertAndCommit(row);
                job.runTo(afterCommit);
                if (dies) {
                  throw new CancellationException();
                }
              }
            });
    job.runTo(atStart);
    if (dies) {
      assertThatThrownBy(() -> table.insert(key)).isInstanceOf(CancellationException.class);
    } else {
      table.insert(key);
      assertThat(table.mightHave(key)).isTrue();
    }
    job.runTo(3);
    return table.mightHave(key);
  }
}
