package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.RingLayout;
import io.sketchbook.internal.hashring.RingNodes;
import io.sketchbook.internal.hashring.RingPoints;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * The parameters of a {@link HashRing}, and a set of nodes. Those are only the first nodes of a
 * ring that is created, so they take no part in equality.
 */
public final class HashRingSpec extends SketchSpec<HashRing> {
  /** Enough that the busiest of 100 equal nodes has about 1.08 times the mean. */
  public static final int DEFAULT_POINTS_PER_NODE = 1024;

  private static final long serialVersionUID = 1L;

  private final RingLayout layout;
  private final RingNodes nodes;

  HashRingSpec(RingLayout layout, RingNodes nodes) {
    this.layout = layout;
    this.nodes = nodes;
  }

  /** Returns the spec of a ring of nodes of weight 1. */
  public static HashRingSpec of(Collection<String> nodes) {
    return build(RingNodes.of(nodes), DEFAULT_POINTS_PER_NODE, 0);
  }

  /** Returns the spec of a ring whose nodes get keys in proportion to their weights. */
  public static HashRingSpec of(Map<String, ? extends Number> weights) {
    return of(weights, DEFAULT_POINTS_PER_NODE);
  }

  /** Does the same with this many points for a weight of 1. Large weights need few. */
  public static HashRingSpec of(Map<String, ? extends Number> weights, int pointsPerNode) {
    return build(new RingNodes(weights), pointsPerNode, 0);
  }

  /** Sets the points of a node of weight 1. Shares vary by one over the square root of that. */
  public HashRingSpec withPointsPerNode(int points) {
    return build(nodes, points, seed());
  }

  /** Returns a spec that routes independently. */
  public HashRingSpec withSeed(long seed) {
    return build(nodes, pointsPerNode(), seed);
  }

  /** Returns a spec with one more node, or with another weight for one that it has. */
  public HashRingSpec withNode(String node, double weight) {
    Map<String, Double> changed = new HashMap<>(weights());
    changed.put(node, weight);
    return withNodes(changed);
  }

  /** Returns a spec without this node, which must not be the last. */
  public HashRingSpec withoutNode(String node) {
    Map<String, Double> changed = new HashMap<>(weights());
    changed.remove(node);
    return withNodes(changed);
  }

  /** Returns a spec with these nodes in place of its own. */
  public HashRingSpec withNodes(Map<String, ? extends Number> weights) {
    return build(new RingNodes(weights), pointsPerNode(), seed());
  }

  /** Returns the points of a node of weight 1. */
  public int pointsPerNode() {
    return layout.pointsPerNode();
  }

  /** Returns the weight of each node, in the byte order of their names. */
  public Map<String, Double> weights() {
    return nodes.with(nodes.weights);
  }

  /** Returns the share of all keys that each node gets. */
  public Map<String, Double> shares() {
    return nodes.with(points().shares());
  }

  /** Returns the share of all keys that would change node if this ring became the other. */
  public double shareMovedBy(HashRingSpec other) {
    if (other.seed() != seed()) {
      throw new IllegalArgumentException(
          "rings with the seeds " + seed() + " and " + other.seed() + " cannot be compared");
    }
    return points().shareMovedBy(other.points());
  }

  @Override
  RingLayout layout() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    parameters.put("pointsPerNode", pointsPerNode());
  }

  @Override
  ByteBuffer body() {
    return points().encode();
  }

  private RingPoints points() {
    return new RingPoints(nodes, pointsPerNode(), seed());
  }

  private static HashRingSpec build(RingNodes nodes, int pointsPerNode, long seed) {
    RingPoints points = new RingPoints(nodes, pointsPerNode, seed);
    ByteBuffer body = points.encode();
    int nodesBytes = nodes.encode().remaining();
    int slots = (body.remaining() - nodesBytes) / Long.BYTES;
    return new HashRingSpec(
        new RingLayout(seed, pointsPerNode, points.homes(), slots, nodesBytes, KeyHash.of(body)),
        nodes);
  }
}
