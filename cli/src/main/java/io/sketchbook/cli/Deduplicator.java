package io.sketchbook.cli;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchFullException;
import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.Records;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/**
 * Prints the records that this process is the first to add: look up, journal, add, print.
 *
 * <p>A key is journalled before it is added and until its line is delivered, so no death loses it.
 * The look-up keeps old keys out of the journal. It may run a few chunks ahead: a key found then is
 * a repeat, and of the others the add decides. A debt is printed whatever either says.
 */
final class Deduplicator implements KeyCommand.Handler, Closeable {
  private final MembershipFilter filter;
  private final Debts debts;
  private final Journal journal;
  private final RecordSink sink;
  private final boolean renewsRepeats;
  private final KeyBatch added;
  private final int[] origins = new int[Chunk.CAPACITY];
  private final boolean[] won = new boolean[Chunk.CAPACITY];
  private final boolean[] owed = new boolean[Chunk.CAPACITY];

  Deduplicator(MembershipFilter filter, Debts debts, RecordSink sink) {
    this.filter = filter;
    this.debts = debts;
    this.sink = sink;
    journal = debts.journal();
    renewsRepeats = filter instanceof ExpiringBloomFilter;
    added = filter.newBatch(Chunk.CAPACITY);
  }

  /** Gives each key the verdict "may be new". */
  @Override
  public void prepare(Chunk chunk) {
    boolean[] verdicts = chunk.verdicts();
    filter.mightContainAll(chunk.keys(), verdicts);
    for (int i = 0; i < chunk.keys().size(); i++) {
      verdicts[i] = !verdicts[i];
    }
  }

  @Override
  public void handle(Chunk chunk) throws IOException {
    KeyBatch keys = chunk.keys();
    if (debts.mayInclude(keys)) {
      debts.take(keys, owed, () -> holdWithOwed(chunk));
      claim(chunk);
      holdWithOwed(chunk);
      Arrays.fill(owed, false);
    } else {
      journal.hold(keys, chunk.verdicts());
      claim(chunk);
      journal.hold(keys, chunk.verdicts());
    }
    Records records = chunk.select(true);
    journal.notePrinting(records, sink.written());
    sink.write(records);
    journal.release(sink.delivered());
  }

  @Override
  public boolean whileIdle() throws IOException {
    journal.release(sink.delivered());
    if (!journal.isEmpty()) {
      sink.requireDeliverable();
    }
    return !journal.isEmpty();
  }

  /** Waits for the reader also after bad input, so that the lines before it do not come twice. */
  @Override
  public void close() throws IOException {
    try {
      sink.awaitDelivery();
    } finally {
      journal.release(sink.delivered());
    }
  }

  private void holdWithOwed(Chunk chunk) throws IOException {
    boolean[] verdicts = chunk.verdicts();
    for (int i = 0; i < chunk.keys().size(); i++) {
      verdicts[i] |= owed[i];
    }
    journal.hold(chunk.keys(), verdicts);
  }

  /** Narrows the verdicts to the keys that this process wins. */
  private void claim(Chunk chunk) throws IOException {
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
    try {
      filter.addAll(added, won);
    } catch (SketchFullException nothingAdded) {
      journal.hold(keys, owed);
      throw nothingAdded;
    }
    for (int i = 0; i < count; i++) {
      isNew[origins[i]] &= won[i];
    }
  }
}
