package io.sketchbook.cli;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchFullException;
import io.sketchbook.cli.input.Chunk;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Prints the records that this process is the first to add: look up, journal, add, print.
 *
 * <p>A key is journalled before it is added and until it is printed, so no death loses it. The
 * look-up keeps old keys out of the journal. It may run a few chunks ahead: a key found then is a
 * repeat, and of the others the add decides.
 */
final class Deduplicator {
  private final MembershipFilter filter;
  private final Journal journal;
  private final boolean renewsRepeats;
  private final KeyBatch added;
  private final int[] origins = new int[Chunk.CAPACITY];
  private final boolean[] won = new boolean[Chunk.CAPACITY];

  Deduplicator(MembershipFilter filter, Journal journal) {
    this.filter = filter;
    this.journal = journal;
    renewsRepeats = filter instanceof ExpiringBloomFilter;
    added = filter.newBatch(Chunk.CAPACITY);
  }

  /** Gives each key the verdict "may be new". Any thread may call this. */
  void lookUp(Chunk chunk) {
    boolean[] verdicts = chunk.verdicts();
    filter.mightContainAll(chunk.keys(), verdicts);
    for (int i = 0; i < chunk.keys().size(); i++) {
      verdicts[i] = !verdicts[i];
    }
  }

  void printNew(Chunk chunk, OutputStream out) throws IOException {
    journal.record(chunk.keys(), chunk.verdicts());
    try {
      claim(chunk);
    } catch (SketchFullException e) {
      journal.clear();
      throw e;
    }
    journal.record(chunk.keys(), chunk.verdicts());
    journal.takeOwed(chunk.keys(), chunk.verdicts());
    chunk.print(true, out);
    journal.clear();
  }

  /** Narrows the verdicts to the keys that this process wins. */
  private void claim(Chunk chunk) {
    KeyBatch keys = chunk.keys();
    boolean[] isNew = chunk.verdicts();
    int count = 0;
    for (int i = 0; i < keys.size(); i++) {
      // Listed on trial, since a branch on the verdict would often be mispredicted.
      origins[count] = i;
      count += renewsRepeats ? 1 : isNew[i] ? 1 : 0;
    }
    added.clear();
    for (int i = 0; i < count; i++) {
      added.addHash(keys.hash(origins[i]), chunk.form());
    }
    filter.addAll(added, won);
    for (int i = 0; i < count; i++) {
      isNew[origins[i]] &= won[i];
    }
  }
}
