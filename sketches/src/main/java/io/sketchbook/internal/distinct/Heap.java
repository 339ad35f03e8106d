package io.sketchbook.internal.distinct;

import static io.sketchbook.format.internal.HeapExtent.ALLOCATIONS_OFFSET;
import static io.sketchbook.format.internal.HeapExtent.CURSOR_OFFSET;

import io.sketchbook.SketchFullException;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.HeapExtent;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.kernel.Extents;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.offheap.Words;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.agrona.BitUtil;

/**
 * Hands out zeroed words of a growing file, and never takes any back. A <em>link</em> names a word:
 * its extent in 8 bits, above its index there in 27. Later allocations have greater links.
 *
 * <p>An allocation is one CAS on the cursor of the last extent. After a power loss that cursor may
 * be older than links which reached the disk, so nothing more is allocated from such an extent.
 * That needs the loss to be noticed, so no link is handed out while the writer mark is missing, as
 * it can be for a writer that has lost its lock.
 */
final class Heap implements Extents.Reader {
  static final int LINK_BITS = 35;
  static final long LINK_MASK = (1L << LINK_BITS) - 1;

  private static final int INDEX_BITS = 27;
  private static final long INDEX_MASK = (1L << INDEX_BITS) - 1;

  /** A file doubles until it grows by this much. */
  private static final long STEP_BYTES = 1 << 20;

  /**
   * Later it grows by one of this many parts of its size for each extent that it has. So little of
   * a modest file is unused, and yet the extents last for 100 GB.
   */
  private static final int PARTS = 2048;

  private static final int LENGTH_UNIT = 64 << 10;

  private final Host host;
  private final Extents extents;
  private final long reservedWords;
  private volatile Words[] ranges;
  private volatile Extent last;

  private record Extent(int number, Words words, int powerLosses) {
    long link(long index) {
      return (long) number << INDEX_BITS | index;
    }

    long capacity() {
      return (words.byteSize() - ALLOCATIONS_OFFSET) / Long.BYTES;
    }
  }

  /** The first words of the host's own range count as allocated from the start. */
  Heap(Host host, long reservedWords) {
    this.host = host;
    this.reservedWords = reservedWords;
    ranges = new Words[] {host.words};
    last = new Extent(0, host.words, 0);
    extents = host.extents(this);
  }

  /** Returns where a linked word lies in {@link #wordsOf}. No link can lead into a header. */
  static long offsetOf(long link) {
    return ALLOCATIONS_OFFSET + (link & INDEX_MASK) * Long.BYTES;
  }

  Words wordsOf(long link) {
    Words[] known = ranges;
    int number = (int) (link >>> INDEX_BITS);
    return number < known.length ? known[number] : wordsOfNew(number);
  }

  long get(long link) {
    return wordsOf(link).getPlain(offsetOf(link));
  }

  /** Reads many words in a loop that does nothing else, so that their cache misses overlap. */
  void getAll(long[] links, int count, long[] values) {
    Words[] known = ranges;
    for (int i = 0; i < count; i++) {
      int number = (int) (links[i] >>> INDEX_BITS);
      values[i] =
          number < known.length ? known[number].getPlain(offsetOf(links[i])) : get(links[i]);
    }
  }

  long getVolatile(long link) {
    return wordsOf(link).getVolatile(offsetOf(link));
  }

  void set(long link, long value) {
    wordsOf(link).setPlain(offsetOf(link), value);
  }

  boolean compareAndSet(long link, long expected, long value) {
    return wordsOf(link).compareAndSet(offsetOf(link), expected, value);
  }

  long byteSize() {
    return extents.byteSize();
  }

  /** Returns how often the machine has gone down under writers. */
  int powerLosses() {
    return StateWord.powerLosses(host.words.getPlain(Header.STATE_OFFSET));
  }

  /** Returns a link to this many zeros, the first of which has an index divisible by a number. */
  long allocate(long words, int alignment) {
    while (true) {
      Extent extent = last;
      long cursor = extent.words.getVolatile(CURSOR_OFFSET);
      long start = BitUtil.align(endOf(extent, cursor), alignment);
      if (start + words > extent.capacity() || !isSound(extent)) {
        growBeyond(extent, words);
      } else {
        if (cursor == 0 && extent.number > 0) {
          extents.syncCount(); // Or a link to it could reach the disk before its count.
        }
        if (extent.words.compareAndSet(CURSOR_OFFSET, cursor, start + words)) {
          requireWriterMark();
          return extent.link(start);
        }
      }
    }
  }

  void requireWriterMark() {
    host.requireWriterMark();
  }

  /** Returns a link that is greater than that of every allocation so far. */
  long end() {
    Extent extent = last;
    long cursor = endOf(extent, extent.words.getVolatile(CURSOR_OFFSET));
    return extent.link(isSound(extent) ? cursor : extent.capacity());
  }

  /** In a copy that nobody else can see, zeroes what was allocated after its cursor was read. */
  void clearFromEnd() {
    Words words = last.words;
    for (long offset = offsetOf(end()); offset < words.byteSize(); offset += Long.BYTES) {
      if (words.getPlain(offset) != 0) {
        words.setPlain(offset, 0);
      }
    }
  }

  /** Returns a link that was found at or after another, and so must be greater than that. */
  long requireAfter(long earlier, long link) {
    if (link <= earlier) {
      throw damaged("one of its links leads backwards");
    }
    return link;
  }

  SketchFormatException damaged(String cause) {
    return host.damaged(cause);
  }

  SketchFullException full(String cause) {
    return new SketchFullException(
        "the sketch " + host + " " + cause + "; spread its groups over several sketches");
  }

  @Override
  public long lengthOf(ByteBuffer descriptor, long bytesLeft, Object source) {
    return HeapExtent.decode(descriptor, bytesLeft, source).byteSize();
  }

  @Override
  public void adopt(ByteBuffer descriptor, Words words) {
    Words[] more = Arrays.copyOf(ranges, ranges.length + 1);
    more[ranges.length] = words;
    // In this order, so that a thread which can follow a link into it allocates no lesser one.
    last = new Extent(more.length - 1, words, HeapExtent.read(descriptor).powerLosses());
    ranges = more;
  }

  private boolean isSound(Extent extent) {
    return extent.powerLosses == powerLosses();
  }

  private long endOf(Extent extent, long cursor) {
    if (cursor < 0 || cursor > extent.capacity()) {
      throw damaged("the cursor of its extent " + extent.number + " lies outside that");
    }
    return Math.max(cursor, extent.number == 0 ? reservedWords : 0);
  }

  private Words wordsOfNew(int number) {
    if (!extents.catchUp()) {
      host.requireLive();
    }
    if (number >= ranges.length) {
      throw damaged("one of its links leads past its end");
    }
    return ranges[number];
  }

  private void growBeyond(Extent full, long words) {
    host.requireLive(); // It also learns of the extents that others have added.
    if (last.number == full.number) {
      extents.grow(() -> last.number == full.number ? Optional.of(plan(words)) : Optional.empty());
    }
  }

  private HeapExtent plan(long words) {
    long size = byteSize();
    if (last.number == StateWord.MAX_GROWTHS) {
      throw full("cannot grow beyond its " + size + " bytes");
    }
    long step = Math.max(Math.min(size, STEP_BYTES), size / PARTS * last.number);
    long needed = Extents.DESCRIPTOR_BYTES + ALLOCATIONS_OFFSET + words * Long.BYTES;
    long length =
        BitUtil.align(Math.max(Math.min(step, HeapExtent.MAX_LENGTH), needed), LENGTH_UNIT)
            - Extents.DESCRIPTOR_BYTES;
    return new HeapExtent(length, powerLosses());
  }
}
