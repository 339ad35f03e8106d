package io.sketchbook;

/** A Bloom filter of fixed size. At 1% it takes 10.2 bits and one cache line for each key. */
public final class BloomFilter extends MembershipFilter {
  BloomFilter(Attachments attachments, Attachment attachment) {
    super(attachments, attachment);
  }

  @Override
  public BloomSpec spec() {
    return (BloomSpec) read(cells -> cells.spec);
  }

  /**
   * Adds the keys of another filter, while others go on using both. Merging twice is harmless.
   *
   * @throws IllegalArgumentException if the filters differ in capacity, rate or seed
   * @throws SketchFullException if the union would be overfull
   */
  public void merge(BloomFilter other) {
    mergeFrom(other);
  }

  @Override
  BloomCells narrow(Cells cells) {
    return (BloomCells) cells;
  }
}
