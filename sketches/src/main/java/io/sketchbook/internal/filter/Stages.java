package io.sketchbook.internal.filter;

import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.internal.kernel.Extents;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The stages of a scalable filter: the table that its header describes, and one in each extent. */
final class Stages implements Extents.Reader {
  private final ScalableLayout layout;
  private volatile BloomTable[] tables;

  Stages(Words words, ScalableLayout layout) {
    this.layout = layout;
    tables =
        new BloomTable[] {new BloomTable(words, Header.LENGTH, layout.first(), layout.seed(), 0)};
  }

  /** Returns the stages, oldest first: at least those that the host's known state counts. */
  BloomTable[] all() {
    return tables;
  }

  BitTable newest() {
    BloomTable[] stages = tables;
    return stages[stages.length - 1];
  }

  @Override
  public long lengthOf(ByteBuffer descriptor, long bytesLeft, Object source) {
    return BloomTableLayout.decodeDescriptor(descriptor, bytesLeft, source).byteSize();
  }

  @Override
  public void adopt(ByteBuffer descriptor, Words words) {
    BloomTable[] grown = Arrays.copyOf(tables, tables.length + 1);
    grown[tables.length] =
        new BloomTable(words, 0, BloomTableLayout.read(descriptor), layout.seed(), tables.length);
    tables = grown;
  }
}
