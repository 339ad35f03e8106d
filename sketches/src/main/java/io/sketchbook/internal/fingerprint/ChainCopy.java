package io.sketchbook.internal.fingerprint;

import static io.sketchbook.format.internal.FingerprintLayout.SLOTS_OFFSET;
import static io.sketchbook.format.internal.FingerprintLayout.SLOTS_PER_SEGMENT;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.internal.clock.TickClock;
import io.sketchbook.internal.kernel.Kernel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A chain of tables as one table, made a segment at a time while writers go on. Keys are placed
 * anew: slots that were read at different moments could leave a gap in a key's probe sequence.
 */
final class ChainCopy implements Kernel.Copy {
  private final ByteBuffer firstPage = ByteBuffer.allocate(SLOTS_OFFSET).order(LITTLE_ENDIAN);
  private final List<SlotTable> tables;
  private final FingerprintLayout layout;
  private final long[] segment = new long[SLOTS_PER_SEGMENT];

  ChainCopy(TableChain chain, TickClock clock, FingerprintLayout present) {
    clock.describeCopy(chain, firstPage);
    tables = chain.tables();
    SlotTable last = tables.get(tables.size() - 1);
    // Writers may fill the last table before the others' keys have come into it.
    long all = tables.stream().mapToLong(table -> table.slots).sum();
    layout =
        present.withTable(
            Math.max(last.slots, Sizing.slotsFor(present, (double) all)), last.firstTick);
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public void read(long offset, ByteBuffer block) {
    if (offset < SLOTS_OFFSET) {
      block.put(firstPage.position((int) offset));
    }
    long index = Math.max(0, offset - SLOTS_OFFSET) / SlotTable.SEGMENT_BYTES;
    while (block.hasRemaining()) {
      gather(index++);
      block.asLongBuffer().put(segment);
      block.position(block.position() + SlotTable.SEGMENT_BYTES);
    }
  }

  /** The last table comes first, since it has the say on each of its keys. */
  private void gather(long index) {
    Arrays.fill(segment, 0);
    double segments = (double) layout.slots() / SLOTS_PER_SEGMENT;
    for (int i = tables.size() - 1; i >= 0; i--) {
      SlotTable table = tables.get(i);
      // The margin is for the rounding of the division.
      double scale = table.segments() / segments;
      double margin = scale == 1 ? 0 : 1e-3;
      long from = (long) Math.max(0, index * scale - margin);
      long to = (long) Math.min((double) table.segments(), Math.ceil((index + 1) * scale + margin));
      for (long source = from; source < to; source++) {
        gather(index, table, source);
      }
    }
  }

  private void gather(long index, SlotTable table, long source) {
    long region = table.regionBits(source);
    for (int i = 0; i < SLOTS_PER_SEGMENT; i++) {
      long slot = table.words.getPlain(SlotTable.offsetOf(source * SLOTS_PER_SEGMENT + i));
      long fingerprint = SlotTable.fingerprintOf(slot, region);
      long home = SlotTable.homeIn(layout.slots(), fingerprint);
      if (!SlotTable.isEmpty(slot) && home / SLOTS_PER_SEGMENT == index) {
        place((int) (home % SLOTS_PER_SEGMENT), fingerprint, table.tickOf(slot));
      }
    }
  }

  private void place(int home, long fingerprint, long tick) {
    for (int i = 0; i < SLOTS_PER_SEGMENT; i++) {
      int index = (home + i) % SLOTS_PER_SEGMENT;
      if (segment[index] == 0) {
        segment[index] = SlotTable.slotOf(fingerprint, tick, layout.firstTick());
      }
      if (SlotTable.holds(segment[index], fingerprint)) {
        return;
      }
    }
    throw new IllegalStateException(
        "the set is at its maximum size and in mid-rebuild, and its keys fit no copy; try again");
  }
}
