package io.sketchbook.offheap;

import static java.lang.ref.Reference.reachabilityFence;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import net.openhft.chronicle.core.Memory;
import net.openhft.chronicle.core.OS;

/**
 * Words mapped by Chronicle, for Java 17 to 21.
 *
 * <p>Unmapping under a running access would kill the JVM. So {@link #close} only swaps the region
 * for an empty one, each access keeps the region it began with reachable, and the collector says
 * when the last is over. We use the mapping and memory layer under Chronicle's {@code MappedFile},
 * which itself would hold a descriptor for each file, and create or resize files that we only open.
 */
final class ChronicleWords extends Words {
  private static final Memory MEMORY = OS.memory();
  private static final Region CLOSED = new Region(0, 0, 0);

  private record Region(long address, long readLimit, long writeLimit) {}

  private final Unmapper unmapper;
  // Not volatile: a thread that still sees the old region thereby keeps it mapped.
  private Region region;

  private ChronicleWords(Path path, FileChannel channel, MapMode mode, long offset, long length)
      throws IOException {
    super(path, length);
    long lead = offset % OS.mapAlignment();
    long address = OS.map(channel, mode, offset - lead, lead + length);
    region = new Region(address + lead, length, mode == MapMode.READ_WRITE ? length : 0);
    unmapper = new Unmapper(region, length, () -> OS.unmap(address, lead + length));
  }

  /** Returns the supertype, so that verifying a caller does not load this class. */
  static Words map(Path path, FileChannel channel, MapMode mode, long offset, long length)
      throws IOException {
    return new ChronicleWords(path, channel, mode, offset, length);
  }

  @Override
  public long getPlain(long offset) {
    Region pinned = region;
    try {
      return MEMORY.readLong(address(pinned, offset, pinned.readLimit));
    } finally {
      reachabilityFence(pinned);
    }
  }

  @Override
  public long getVolatile(long offset) {
    Region pinned = region;
    try {
      return MEMORY.readVolatileLong(address(pinned, offset, pinned.readLimit));
    } finally {
      reachabilityFence(pinned);
    }
  }

  @Override
  public void setPlain(long offset, long value) {
    Region pinned = region;
    try {
      MEMORY.writeLong(address(pinned, offset, pinned.writeLimit), value);
    } finally {
      reachabilityFence(pinned);
    }
  }

  @Override
  public boolean compareAndSet(long offset, long expected, long value) {
    Region pinned = region;
    try {
      return MEMORY.compareAndSwapLong(address(pinned, offset, pinned.writeLimit), expected, value);
    } finally {
      reachabilityFence(pinned);
    }
  }

  @Override
  public long getAndAdd(long offset, long delta) {
    Region pinned = region;
    try {
      return MEMORY.addLong(address(pinned, offset, pinned.writeLimit), delta) - delta;
    } finally {
      reachabilityFence(pinned);
    }
  }

  @Override
  public void close() {
    region = CLOSED;
    abandon();
  }

  @Override
  public void abandon() {
    unmapper.whenUnreachable();
  }

  @Override
  void unmap() {
    region = CLOSED;
    unmapper.now();
  }

  private long address(Region pinned, long offset, long limit) {
    // The rotation turns a negative or misaligned offset into one that is negative or too large.
    long index = Long.rotateRight(offset, 3);
    if (index < 0 || index >= limit >>> 3) {
      throw refusal(pinned, offset, limit);
    }
    return pinned.address + offset;
  }

  private RuntimeException refusal(Region pinned, long offset, long limit) {
    if (pinned.readLimit == 0) {
      return closed();
    }
    return limit == 0
        ? readOnly()
        : new IndexOutOfBoundsException("no word at offset " + offset + " of " + limit + " bytes");
  }
}
