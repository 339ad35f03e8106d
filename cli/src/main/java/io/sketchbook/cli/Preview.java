package io.sketchbook.cli;

import io.sketchbook.KeyBatch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.cli.input.Chunk;
import io.sketchbook.cli.output.RecordSink;
import java.io.IOException;
import java.util.Arrays;
import org.agrona.collections.LongHashSet;
import org.jspecify.annotations.Nullable;

/** Prints what a {@link Deduplicator} would, and remembers it only on the heap. */
final class Preview implements KeyCommand.Handler {
  private final @Nullable MembershipFilter filter;
  private final LongHashSet owed;
  private final RecordSink sink;
  private final LongHashSet printed = new LongHashSet();

  /** Without a filter, no line has been seen. */
  Preview(@Nullable MembershipFilter filter, LongHashSet owed, RecordSink sink) {
    this.filter = filter;
    this.owed = owed;
    this.sink = sink;
  }

  /** Gives each key the verdict "seen". */
  @Override
  public void prepare(Chunk chunk) {
    if (filter == null) {
      Arrays.fill(chunk.verdicts(), false);
    } else {
      filter.mightContainAll(chunk.keys(), chunk.verdicts());
    }
  }

  @Override
  public void handle(Chunk chunk) throws IOException {
    KeyBatch keys = chunk.keys();
    boolean[] verdicts = chunk.verdicts();
    for (int i = 0; i < keys.size(); i++) {
      verdicts[i] = (!verdicts[i] || owed.contains(keys.hash(i))) && isFirst(keys.hash(i));
    }
    sink.write(chunk.select(true));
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
