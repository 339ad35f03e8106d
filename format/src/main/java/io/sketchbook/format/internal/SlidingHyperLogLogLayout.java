package io.sketchbook.format.internal;

/**
 * A distinct counter for each slice of a window. A word has four registers, below the low 32 bits
 * of the tick that they belong to.
 *
 * <pre>
 * | header | tick words | for each slice of the ring, 2^precision / 4 words |
 * </pre>
 */
public record SlidingHyperLogLogLayout(HyperLogLogLayout plain, Window window)
    implements SlidingLayout {
  public static final int REGISTERS_PER_WORD = 4;

  static SlidingHyperLogLogLayout read(Fields fields) {
    return new SlidingHyperLogLogLayout(HyperLogLogLayout.read(fields), Window.read(fields));
  }

  @Override
  public Kind kind() {
    return Kind.SLIDING_HYPER_LOG_LOG;
  }

  public long sliceBytes() {
    return (long) plain.registers() / REGISTERS_PER_WORD * Long.BYTES;
  }

  @Override
  public long byteSize() {
    return TickWords.END_OFFSET + window.ringSize() * sliceBytes();
  }
}
