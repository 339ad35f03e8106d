package io.sketchbook.internal.hashring;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.Remix;
import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.RingLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The points of a ring (Karger and others, 1997), worked out on the heap to write or study it.
 *
 * <p>A point is a position of 47 bits above the index of its node, so sorting also settles which of
 * two colliding points comes first. A key goes to the first point at or after its position. A last
 * point, at the highest position, repeats the first one's node and so closes the ring.
 *
 * <p>In the file, each point lies at the <em>home</em> slot of its position or, if that is taken,
 * just after; a slot between points repeats the next. A lookup starts at the key's home and mostly
 * ends in the same cache line.
 */
public final class RingPoints {
  static final int NODE_MASK = 0xFFFF;
  static final long LAST_POSITION = Long.MAX_VALUE & ~NODE_MASK;

  private final RingNodes nodes;
  private final long[] points;

  public RingPoints(RingNodes nodes, int pointsPerNode, long seed) {
    this.nodes = nodes;
    points = new long[(int) total(nodes, pointsPerNode) + 1];
    long salt = Remix.salt(seed, Remix.RING_POINTS, 0);
    int next = 0;
    for (int node = 0; node < nodes.names.length; node++) {
      long first = KeyHash.of(nodes.names[node]) ^ salt;
      for (long i = count(nodes.weights[node], pointsPerNode) - 1; i >= 0; i--) {
        points[next++] = position(KeyHash.of(first + i)) | node;
      }
    }
    Arrays.sort(points, 0, next);
    points[next] = LAST_POSITION | node(points[0]);
  }

  static long position(long bits) {
    return (bits >>> 1) & ~NODE_MASK;
  }

  static int node(long point) {
    return (int) point & NODE_MASK;
  }

  static int home(long point, int homes) {
    return (int) Remix.below((point & ~NODE_MASK) << 1, homes);
  }

  public int homes() {
    return homesOf(points.length);
  }

  /**
   * Returns the home slots of a ring without making its points, and throws if there would be too
   * many.
   */
  public static int homes(RingNodes nodes, int pointsPerNode) {
    return homesOf((int) total(nodes, pointsPerNode) + 1);
  }

  private static int homesOf(int points) {
    return points * 3 / 2;
  }

  /** Returns all that follows the header of a ring's file: the slots, and then the nodes. */
  public ByteBuffer encode() {
    ByteBuffer encodedNodes = nodes.encode();
    return encodeSlots(encodedNodes.remaining()).put(encodedNodes).flip();
  }

  /** Returns the slots, with room after them for this many more bytes. */
  private ByteBuffer encodeSlots(int moreBytes) {
    int slots = 0;
    for (long point : points) {
      slots = Math.max(slots, home(point, homes())) + 1;
    }
    ByteBuffer bytes = ByteBuffer.allocate(slots * Long.BYTES + moreBytes).order(LITTLE_ENDIAN);
    for (long point : points) {
      do {
        bytes.putLong(point);
      } while (bytes.position() / Long.BYTES <= home(point, homes()));
    }
    return bytes;
  }

  /** Returns each node's share of all positions. */
  public double[] shares() {
    double[] shares = new double[nodes.names.length];
    for (int i = 0; i < points.length; i++) {
      shares[node(points[i])] += (points[i] - (i == 0 ? 0 : points[i - 1])) * 0x1p-63;
    }
    return shares;
  }

  /** Returns the share of all positions that the other ring gives to another node. */
  public double shareMovedBy(RingPoints other) {
    double moved = 0;
    long from = 0;
    for (int i = 0, j = 0; from < LAST_POSITION; ) {
      long ours = points[i] & ~NODE_MASK;
      long theirs = other.points[j] & ~NODE_MASK;
      long to = Math.min(ours, theirs);
      if (!nodes.names[node(points[i])].equals(other.nodes.names[node(other.points[j])])) {
        moved += (to - from) * 0x1p-63;
      }
      from = to;
      i += ours == to ? 1 : 0;
      j += theirs == to ? 1 : 0;
    }
    return moved;
  }

  private static long total(RingNodes nodes, int pointsPerNode) {
    RingLayout.requirePointsPerNode(pointsPerNode);
    // As a double, whose cast saturates where a sum of longs would wrap.
    long total =
        (long) Arrays.stream(nodes.weights).map(w -> (double) count(w, pointsPerNode)).sum();
    return Require.inRange(
        "the sum of the weights times the points per node", total, 1, RingLayout.MAX_POINTS);
  }

  private static long count(double weight, int pointsPerNode) {
    return Math.max(1, Math.round(weight * pointsPerNode));
  }
}
