package io.sketchbook.cli;

import io.sketchbook.KeyBatch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import org.agrona.collections.LongHashSet;

/**
 * One run's dealings with its sketch's {@link Account}: it takes debts over, and may leave some.
 */
final class Debts implements Closeable {
  /** How often a busy run looks for runs that have died beside it. */
  static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

  private final JournalDirectory directory;
  private final Sketch sketch;
  private final Journal journal;
  private Account account;
  private LongHashSet known = new LongHashSet();
  private long nextLook = System.nanoTime();

  Debts(SketchStore store, Sketch sketch) throws IOException {
    this.sketch = sketch;
    directory = new JournalDirectory(store);
    account = directory.accountOf(sketch);
    journal = directory.openJournal(account, sketch.name());
  }

  Journal journal() {
    return journal;
  }

  /** Says whether any of these keys was a debt when this run last looked. */
  boolean mayInclude(KeyBatch keys) throws IOException {
    lookIfDue();
    for (int i = 0; i < keys.size() && !known.isEmpty(); i++) {
      if (known.contains(keys.hash(i))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Takes over the debts among some keys.
   *
   * @param taken is set to true for those keys, and to false for the others
   * @param recording puts them in the journal, before the account lets go of them
   */
  void take(KeyBatch keys, boolean[] taken, JournalDirectory.Action recording) throws IOException {
    directory.locked(
        () -> {
          // A run beside this one may have taken some.
          known = account.collectDebts();
          for (int i = 0; i < keys.size(); i++) {
            taken[i] = known.remove(keys.hash(i));
          }
          recording.run();
          account.writeDebts(known);
        });
  }

  /** Leaves the journal behind if it holds any line. */
  @Override
  public void close() throws IOException {
    directory.locked(
        () -> {
          journal.close();
          if (journal.isEmpty()) {
            account.deleteOwnJournal();
          } else {
            account.abandonOwnJournal();
          }
        });
  }

  /** A staged sketch gets another account when it takes the place of a live one. */
  private void followSketch() throws IOException {
    Account present = directory.accountOf(sketch);
    if (!present.equals(account)) {
      directory.locked(
          () -> {
            present.noteSketchName(sketch.name());
            account.passTo(present, () -> {});
          });
      account = present;
    }
  }

  private void lookIfDue() throws IOException {
    long now = System.nanoTime();
    if (now - nextLook >= 0) {
      nextLook = now + LOOK_INTERVAL.toNanos();
      followSketch();
      if (account.mayHaveDebts()) {
        directory.locked(() -> known = account.collectDebts());
      }
    }
  }
}
