package io.sketchbook;

/**
 * A Bloom filter that grows inside its file, and keeps its rate however many keys come.
 *
 * <p>While it grows, adders of new keys may wait; queries never do. At its maximum size, new keys
 * get a {@link SketchFullException}; on a full disk, an {@link java.io.UncheckedIOException}.
 */
public final class ScalableBloomFilter extends MembershipFilter {
  ScalableBloomFilter(Attachments attachments, Attachment attachment) {
    super(attachments, attachment);
  }

  @Override
  public ScalableBloomSpec spec() {
    return (ScalableBloomSpec) read(cells -> cells.spec);
  }

  /** Returns the number of stages, which is one until the filter first grows. */
  public int stages() {
    return read(cells -> narrow(cells).stageCount());
  }

  @Override
  ScalableCells narrow(Cells cells) {
    return (ScalableCells) cells;
  }
}
