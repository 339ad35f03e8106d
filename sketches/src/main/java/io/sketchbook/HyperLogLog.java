package io.sketchbook;

/**
 * Counts distinct keys in a few kilobytes. Adds from any number of processes, in any order, give
 * the same registers. {@code add} says whether a register changed, which most new keys do not.
 */
public final class HyperLogLog extends SetSketch {
  HyperLogLog(Attachments attachments, Attachment attachment) {
    super(attachments, attachment);
  }

  @Override
  public HyperLogLogSpec spec() {
    return (HyperLogLogSpec) read(cells -> cells.spec);
  }

  /** Estimates the number of distinct keys. */
  public long estimate() {
    return bounds().estimate();
  }

  /** Returns the estimate, and a range that holds the true number 95 times in 100. */
  public Bounds bounds() {
    return read(cells -> new DistinctUnion().add(cells).bounds());
  }

  /**
   * Adds the keys of another sketch of this precision or a higher one. Merging twice is harmless.
   *
   * @throws IllegalArgumentException if it has a lower precision or another seed
   */
  public void merge(HyperLogLog other) {
    mergeFrom(other);
  }

  @Override
  HyperLogLogCells narrow(Cells cells) {
    return (HyperLogLogCells) cells;
  }
}
