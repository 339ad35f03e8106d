package io.sketchbook.cli.dedupe;

import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchFullException;
import io.sketchbook.cli.input.BatchHandler;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.Records;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;

/**
 * Prints the records that this process is the first to add: look up, journal, add, print.
 *
 * <p>A key is journalled before it is added and until its line is delivered, so no death loses it.
 * The look-up keeps old keys out of the journal. It may run a few batches ahead: a key found then
 * is a repeat, and of the others the add decides. An owed line is printed whatever either says.
 */
public final class Deduplicator implements BatchHandler, Closeable {
  private final MembershipFilter filter;
  private final OwedLines owedLines;
  private final Journal journal;
  private final RecordSink sink;
  private final boolean renewsRepeats;
  private final KeyBatch added;
  private final int[] origins = new int[RecordBatch.CAPACITY];
  private final boolean[] won = new boolean[RecordBatch.CAPACITY];
  private final boolean[] owed = new boolean[RecordBatch.CAPACITY];

  /** If the filter forgets keys, repeats are added too, which starts their time anew. */
  public Deduplicator(
      MembershipFilter filter, boolean forgets, OwedLines owedLines, RecordSink sink) {
    this.filter = filter;
    this.owedLines = owedLines;
    this.sink = sink;
    journal = owedLines.journal();
    renewsRepeats = forgets;
    added = filter.newBatch(RecordBatch.CAPACITY);
  }

  /** Gives each key the verdict "may be new". */
  @Override
  public void prepare(RecordBatch batch) {
    boolean[] verdicts = batch.verdicts();
    filter.mightContainAll(batch.keys(), verdicts);
    for (int i = 0; i < batch.keys().size(); i++) {
      verdicts[i] = !verdicts[i];
    }
  }

  @Override
  public void handle(RecordBatch batch) throws IOException {
    KeyBatch keys = batch.keys();
    if (owedLines.mayInclude(keys)) {
      owedLines.take(keys, owed, batch.verdicts());
      claim(batch);
      holdWithOwed(batch);
      Arrays.fill(owed, false);
    } else {
      journal.hold(keys, batch.verdicts());
      claim(batch);
      journal.hold(keys, batch.verdicts());
    }
    Records records = batch.select(true);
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

  /**
   * Waits for the output's reader, even after bad input, so that the lines before it do not come
   * twice.
   */
  @Override
  public void close() throws IOException {
    try {
      sink.awaitDelivery();
    } finally {
      journal.release(sink.delivered());
    }
  }

  private void holdWithOwed(RecordBatch batch) throws IOException {
    boolean[] verdicts = batch.verdicts();
    for (int i = 0; i < batch.keys().size(); i++) {
      verdicts[i] |= owed[i];
    }
    journal.hold(batch.keys(), verdicts);
  }

  /**
   * Adds the keys, and leaves the verdict true only for those that this process was the first to
   * add.
   */
  private void claim(RecordBatch batch) throws IOException {
    KeyBatch keys = batch.keys();
    boolean[] isNew = batch.verdicts();
    int count = 0;
    for (int i = 0; i < keys.size(); i++) {
      // Each index is written before it is known to be wanted, since a branch on the verdict would
      // often be mispredicted.
      origins[count] = i;
      count += renewsRepeats ? 1 : isNew[i] ? 1 : 0;
    }
    added.clear();
    for (int i = 0; i < count; i++) {
      added.addHash(keys.hash(origins[i]), batch.form());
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
