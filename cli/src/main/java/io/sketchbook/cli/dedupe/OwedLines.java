package io.sketchbook.cli.dedupe;

import io.sketchbook.KeyBatch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import org.agrona.collections.LongHashSet;

/**
 * The lines that dead runs journalled and may not have delivered, as one run sees them. The run
 * takes over those that it meets, and what its own {@link Journal} holds at its end is owed in
 * turn.
 */
@SuppressWarnings("try") // The lock is only held.
public final class OwedLines implements Closeable {
  /** How often a busy run looks for runs that have died beside it. */
  static final Duration LOOK_INTERVAL = Duration.ofMillis(100);

  private final JournalDirectory directory;
  private final Sketch sketch;
  private final Journal journal;
  private JournalFiles files;
  private LongHashSet known = new LongHashSet();
  private long nextLook = System.nanoTime();

  public OwedLines(SketchStore store, Sketch sketch) throws IOException {
    this.sketch = sketch;
    directory = new JournalDirectory(store);
    files = directory.filesOf(sketch);
    journal = directory.openJournal(files, sketch.name());
  }

  Journal journal() {
    return journal;
  }

  /** Says whether the line of any of these keys was owed when this run last looked. */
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
   * Takes over the owed lines among some keys. They enter this run's journal before they leave the
   * shared file, so a kill loses none.
   *
   * @param taken is set to true for the owed keys, and to false for the others
   * @param verdicts says which keys to journal, and is set to true for the owed keys too
   */
  void take(KeyBatch keys, boolean[] taken, boolean[] verdicts) throws IOException {
    try (Closeable lock = directory.lock()) {
      // A run beside this one may have taken some.
      known = files.collectOwed();
      for (int i = 0; i < keys.size(); i++) {
        taken[i] = known.remove(keys.hash(i));
        verdicts[i] |= taken[i];
      }
      journal.hold(keys, verdicts);
      files.writeOwed(known);
    }
  }

  /** Ends this run's journal. Any line that it still holds is owed from now on. */
  @Override
  public void close() throws IOException {
    try (Closeable lock = directory.lock()) {
      journal.close();
      if (journal.isEmpty()) {
        files.deleteOwnJournal();
      } else {
        files.abandonOwnJournal();
      }
    }
  }

  /** Moves the files if the sketch's identity has changed, as when a staged sketch goes live. */
  private void followSketch() throws IOException {
    JournalFiles present = directory.filesOf(sketch);
    if (!present.equals(files)) {
      try (Closeable lock = directory.lock()) {
        present.noteSketchName(sketch.name());
        files.passTo(present, () -> {});
      }
      files = present;
    }
  }

  private void lookIfDue() throws IOException {
    long now = System.nanoTime();
    if (now - nextLook >= 0) {
      nextLook = now + LOOK_INTERVAL.toNanos();
      followSketch();
      if (files.mayOweLines()) {
        try (Closeable lock = directory.lock()) {
          known = files.collectOwed();
        }
      }
    }
  }
}
