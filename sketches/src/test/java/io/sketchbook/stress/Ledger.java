package io.sketchbook.stress;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * What all processes of a run know, in a mapped file that outlives a kill. It uses none of the
 * library's code, so a fault there cannot bend the record.
 */
@SuppressWarnings("EnumOrdinal") // Only processes of one build share a ledger.
final class Ledger {
  private static final int MAX_STEPS = 1024;

  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final int BYTES = 1 << 20;

  private final ByteBuffer bytes;
  private int allocated;

  /** The number of the round that workers may join, or 0. */
  final Column round = new Column(1);

  private final Column kind = new Column(1);
  final Column seed = new Column(1);

  /** The steps that writers have taken in this round. It is also their clock, in milliseconds. */
  final Column steps = new Column(1);

  /** One more than the seat of the writer who is rebuilding, or 0. */
  final Column rebuilder = new Column(1);

  // By seat. The thread id is 0 until the worker is up.
  final Column threadId = new Column(Crew.SEATS);
  final Column playing = new Column(Crew.SEATS);
  private final Column phase = new Column(Crew.SEATS);
  final Column updates = new Column(Crew.SEATS);
  final Column queries = new Column(Crew.SEATS);

  // By block: the sketch must hold it as often as was acknowledged, and may as often as was begun.
  final Column begun = new Column(MAX_STEPS);
  final Column acknowledged = new Column(MAX_STEPS);

  // By block, for the kinds that remove one for good.
  final Column removalBegun = new Column(MAX_STEPS);
  final Column removalAcknowledged = new Column(MAX_STEPS);

  /** A bit for each key that someone has won. */
  final Column won = new Column(MAX_STEPS * Workload.BLOCK / Long.SIZE);

  Ledger(Path directory) throws IOException {
    try (FileChannel file = FileChannel.open(directory.resolve("ledger"), CREATE, READ, WRITE)) {
      bytes = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
    }
  }

  /** Opens a round. Nobody may be playing. */
  void begin(long number, Kind roundKind, long roundSeed) {
    for (Column column :
        new Column[] {steps, begun, acknowledged, removalBegun, removalAcknowledged, won}) {
      column.clear();
    }
    kind.set(0, roundKind.ordinal());
    seed.set(0, roundSeed);
    round.set(0, number);
  }

  Kind kind() {
    return Kind.values()[(int) kind.get(0)];
  }

  void enter(int seat, Phase entered) {
    phase.set(seat, entered.ordinal());
  }

  Phase phaseOf(int seat) {
    return Phase.values()[(int) phase.get(seat)];
  }

  boolean hasStepsLeft() {
    return steps.get(0) < kind().steps;
  }

  /** Frees what a dead worker held. */
  void vacate(int seat) {
    rebuilder.swap(0, seat + 1, 0);
    threadId.set(seat, 0);
    playing.set(seat, 0);
    enter(seat, Phase.OTHER);
  }

  /** An array of atomic words. */
  final class Column {
    private final int start = allocated;
    private final int length;

    private Column(int length) {
      this.length = length;
      allocated += length;
    }

    long get(int index) {
      return (long) WORD.getVolatile(bytes, offset(index));
    }

    void set(int index, long value) {
      WORD.setVolatile(bytes, offset(index), value);
    }

    long getAndAdd(int index, long delta) {
      return (long) WORD.getAndAdd(bytes, offset(index), delta);
    }

    long getAndOr(int index, long bits) {
      return (long) WORD.getAndBitwiseOr(bytes, offset(index), bits);
    }

    boolean swap(int index, long expected, long value) {
      return WORD.compareAndSet(bytes, offset(index), expected, value);
    }

    long sum() {
      long sum = 0;
      for (int i = 0; i < length; i++) {
        sum += get(i);
      }
      return sum;
    }

    private void clear() {
      bytes.put(offset(0), new byte[length * Long.BYTES]);
    }

    private int offset(int index) {
      return (start + index) * Long.BYTES;
    }
  }
}
