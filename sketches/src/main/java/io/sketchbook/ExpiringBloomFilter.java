package io.sketchbook;

/**
 * A Bloom filter that holds a key for at least a window after its last add, and then forgets it. An
 * add that returns false renews the key too. The file's size is fixed, and no daemon is needed.
 *
 * <p>Time is the highest wall-clock value that any writer has seen, so a clock that steps back
 * makes no key expire early.
 */
public final class ExpiringBloomFilter extends MembershipFilter {
  ExpiringBloomFilter(Attachments attachments, Attachment attachment) {
    super(attachments, attachment);
  }

  @Override
  public ExpiringBloomSpec spec() {
    return (ExpiringBloomSpec) current().spec;
  }

  @Override
  ExpiringCells narrow(Cells cells) {
    return (ExpiringCells) cells;
  }
}
