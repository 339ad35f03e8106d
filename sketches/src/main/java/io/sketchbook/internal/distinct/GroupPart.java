package io.sketchbook.internal.distinct;

/**
 * One of 2^bits equal parts of all possible groups: those whose path through the index begins with
 * its number. In sketches of one seed, a name is in the same part.
 */
public record GroupPart(int bits, long number) {
  public static final GroupPart ALL = new GroupPart(0, 0);

  /** A part of this many bytes of files fits the processor's cache, and any heap. */
  private static final long BYTES = 256 << 10;

  /** Returns the bits that split files of this total length into small parts. */
  public static int bitsFor(long bytes) {
    return Long.SIZE - Long.numberOfLeadingZeros(bytes / BYTES);
  }

  long firstPath() {
    return number << -bits;
  }

  long lastPath() {
    return firstPath() | -1L >>> bits;
  }

  /** Says whether any path that has the leading bits of this one is in the part. */
  boolean overlaps(long path, int leadingBits) {
    return Long.numberOfLeadingZeros(path ^ firstPath()) >= Math.min(bits, leadingBits);
  }
}
