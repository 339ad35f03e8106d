package io.sketchbook.cli.dedupe;

import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.input.BatchHandler;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.output.RecordSink;
import java.io.IOException;
import java.util.Arrays;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/** Prints what a {@link Deduplicator} would, and remembers it only on the heap. */
public final class DryRunDeduplicator implements BatchHandler {
  private final @Nullable MembershipFilter filter;
  private final LongHashSet owed;
  private final RecordSink sink;
  private final LongHashSet printed = new LongHashSet();

  /** The filter is null if it does not exist yet, so that no line has been seen. */
  public DryRunDeduplicator(@Nullable MembershipFilter filter, LongHashSet owed, RecordSink sink) {
    this.filter = filter;
    this.owed = owed;
    this.sink = sink;
  }

  /** Gives each key the verdict "seen". */
  @Override
  public void prepare(RecordBatch batch) {
    if (filter == null) {
      Arrays.fill(batch.verdicts(), false);
    } else {
      filter.mightContainAll(batch.keys(), batch.verdicts());
    }
  }

  @Override
  public void handle(RecordBatch batch) throws IOException {
    KeyBatch keys = batch.keys();
    boolean[] verdicts = batch.verdicts();
    for (int i = 0; i < keys.size(); i++) {
      verdicts[i] = (!verdicts[i] || owed.contains(keys.hash(i))) && isFirst(keys.hash(i));
    }
    sink.write(batch.select(true));
  }

  private boolean isFirst(long hash) {
    try {
      return printed.add(hash);
    } catch (OutOfMemoryError e) {
      throw new IllegalStateException(
          "--dry-run has no memory for more than %s new lines; split the input, or raise -Xmx"
              .formatted(Display.value(printed.size())),
          e);
    }
  }
}
