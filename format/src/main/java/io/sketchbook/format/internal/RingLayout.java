package io.sketchbook.format.internal;

/**
 * A consistent-hash ring. Its body never changes, so the header has a checksum of it; a change of
 * nodes replaces the file.
 *
 * <pre>
 * | header | slots: position (47 bits) and node (16 bits) | nodes: weight, length, name |
 * </pre>
 *
 * @param homes the number of slots over which positions are spread; the rest hold overflow
 */
public record RingLayout(
    long seed, int pointsPerNode, int homes, int slots, int nodesBytes, long checksum)
    implements Layout {
  public static final int MAX_POINTS = 1 << 23;
  public static final int MAX_NODES = 1 << 13;
  public static final int MAX_NAME_BYTES = 512;
  public static final long SLOTS_OFFSET = Header.LENGTH;

  public RingLayout {
    requirePointsPerNode(pointsPerNode);
    Require.inRange("the homes of a ring", homes, 1, 2L * MAX_POINTS);
    Require.inRange("the slots of a ring", slots, homes, 4L * MAX_POINTS);
    Require.inRange("the length of the nodes", nodesBytes, 1, MAX_NODES * (MAX_NAME_BYTES + 16L));
    Require.inRange("the padding of the nodes", nodesBytes % Long.BYTES, 0, 0);
  }

  public static void requirePointsPerNode(int points) {
    Require.inRange("points per node", points, 1, MAX_POINTS);
  }

  static RingLayout read(Fields fields) {
    return new RingLayout(
        fields.nextLong(),
        fields.nextInt(),
        fields.nextInt(),
        fields.nextInt(),
        fields.nextInt(),
        fields.nextLong());
  }

  @Override
  public void write(Fields fields) {
    fields.putLong(seed).putLong(pointsPerNode).putLong(homes).putLong(slots);
    fields.putLong(nodesBytes).putLong(checksum);
  }

  @Override
  public Kind kind() {
    return Kind.RING;
  }

  public long nodesOffset() {
    return SLOTS_OFFSET + (long) slots * Long.BYTES;
  }

  @Override
  public long byteSize() {
    return nodesOffset() + nodesBytes;
  }
}
