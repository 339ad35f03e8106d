package io.sketchbook.cli.dedupe;

import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.FilterSpec;
import io.sketchbook.FingerprintSet;
import io.sketchbook.FingerprintSetSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchFullException;
import io.sketchbook.cli.input.BatchHandler;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.output.RecordSink;
import io.sketchbook.cli.output.Records;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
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
  // For each key of the batch in hand, whether its line is known to be ours to print.
  private final boolean[] due = new boolean[RecordBatch.CAPACITY];

  public Deduplicator(MembershipFilter filter, OwedLines owedLines, RecordSink sink) {
    this.filter = filter;
    this.owedLines = owedLines;
    this.sink = sink;
    journal = owedLines.journal();
    renewsRepeats = renews(filter.spec());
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
    Arrays.fill(due, false);
    Arrays.fill(won, false);
    added.clear();
    try {
      holdCandidates(batch);
      chooseAdds(batch);
      filter.addAll(added, won);
    } catch (IOException | SketchFullException noRoom) {
      // A candidate that stayed in the journal would come again, though it may be a repeat.
      holdWonAndOwed(batch);
      throw noRoom;
    } catch (UncheckedIOException failure) {
      // A set reports each win at once. A Bloom filter may fail between a win and its report.
      if (filter instanceof FingerprintSet) {
        holdWonAndOwed(batch);
      }
      throw failure;
    }
    holdWonAndOwed(batch);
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

  /** Says whether adding a repeat starts its time anew. */
  private static boolean renews(FilterSpec<?> spec) {
    return spec instanceof FingerprintSetSpec set
        ? set.timeToLive().isPresent() && set.renews()
        : spec instanceof ExpiringBloomSpec;
  }

  /** Journals the keys that may be new or are owed, and gives both the verdict true. */
  private void holdCandidates(RecordBatch batch) throws IOException {
    if (owedLines.mayInclude(batch.keys())) {
      owedLines.take(batch.keys(), due, batch.verdicts());
    } else {
      journal.hold(batch.keys(), batch.verdicts());
    }
  }

  private void chooseAdds(RecordBatch batch) {
    KeyBatch keys = batch.keys();
    boolean[] isCandidate = batch.verdicts();
    int count = 0;
    for (int i = 0; i < keys.size(); i++) {
      // Each index is written before it is known to be wanted, since a branch on the verdict would
      // often be mispredicted.
      origins[count] = i;
      count += renewsRepeats ? 1 : isCandidate[i] ? 1 : 0;
    }
    for (int i = 0; i < count; i++) {
      added.addHash(keys.hash(origins[i]), batch.form());
    }
  }

  /**
   * Leaves in the journal, and with the verdict true, only the owed keys and the candidates that
   * this process was the first to add. A batch that was refused half-way may have some of those.
   */
  private void holdWonAndOwed(RecordBatch batch) throws IOException {
    boolean[] verdicts = batch.verdicts();
    for (int i = 0; i < added.size(); i++) {
      verdicts[origins[i]] &= won[i];
      due[origins[i]] |= verdicts[origins[i]];
    }
    System.arraycopy(due, 0, verdicts, 0, batch.keys().size());
    journal.hold(batch.keys(), verdicts);
  }
}
