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
 * The parameters of a {@link HashRing}, and a set of nodes. The nodes are used only to create a
 * ring, and may change afterwards, so they take no part in equality.
 */
public final class HashRingSpec extends SketchSpec<HashRing> {
  /**
   * The default number of points, or virtual nodes, for a node of weight 1. With it, the busiest of
   * 100 equal nodes gets about 1.08 times the mean.
   */
  public static final int DEFAULT_POINTS_PER_NODE = 1024;

  private static final long serialVersionUID = 1L;

  private final RingLayout layout;
  private final RingNodes nodes;

  HashRingSpec(RingLayout layout, RingNodes nodes) {
    this.layout = layout;
    this.nodes = nodes;
  }

  /**
   * {@return the spec of a ring whose nodes all have the weight 1}
   *
   * @param nodes the names of the nodes, in any order
   * @throws IllegalArgumentException if there are not 1 to 8,192 nodes, or a name is listed twice
   *     or is not 1 to 512 bytes
   */
  public static HashRingSpec of(Collection<String> nodes) {
    return build(RingNodes.of(nodes), DEFAULT_POINTS_PER_NODE, 0);
  }

  /**
   * {@return the spec of a ring whose nodes get keys in proportion to their weights} A node has
   * 1,024 points for each unit of weight.
   *
   * @param weights the name and the weight of each node
   * @throws IllegalArgumentException if there are not 1 to 8,192 nodes, a name is not 1 to 512
   *     bytes, a weight is not positive, or the ring would have over 2<sup>23</sup> points
   */
  public static HashRingSpec of(Map<String, ? extends Number> weights) {
    return of(weights, DEFAULT_POINTS_PER_NODE);
  }

  /**
   * {@return the spec of a ring whose nodes get keys in proportion to their weights, with a chosen
   * number of points}
   *
   * @param weights the name and the weight of each node
   * @param pointsPerNode the points, or virtual nodes, for each unit of weight; large weights need
   *     few
   * @throws IllegalArgumentException if there are not 1 to 8,192 nodes, a name is not 1 to 512
   *     bytes, a weight is not positive, or the ring would have over 2<sup>23</sup> points
   */
  public static HashRingSpec of(Map<String, ? extends Number> weights, int pointsPerNode) {
    return build(new RingNodes(weights), pointsPerNode, 0);
  }

  /**
   * {@return a copy of this spec with another number of points, or virtual nodes, for each node} A
   * node's share of the keys varies by about one over the square root of its points.
   *
   * @param points the points of a node of weight 1
   * @throws IllegalArgumentException if the number is below 1, or the ring would have over
   *     2<sup>23</sup> points
   */
  public HashRingSpec withPointsPerNode(int points) {
    return build(nodes, points, seed());
  }

  /**
   * Returns a copy of this spec with another seed, so that it routes keys independently of this
   * one.
   *
   * @param seed any number; the default is 0
   * @return the new spec
   */
  public HashRingSpec withSeed(long seed) {
    return build(nodes, pointsPerNode(), seed);
  }

  /**
   * {@return a copy of this spec with one more node, or with another weight for a node that it has}
   *
   * @param node the node's name, of 1 to 512 bytes in UTF-8
   * @param weight a positive number, in proportion to which the node gets keys
   * @throws IllegalArgumentException if the name or the weight is invalid, or the ring would be too
   *     large
   */
  public HashRingSpec withNode(String node, double weight) {
    Map<String, Double> changed = new HashMap<>(weights());
    changed.put(node, weight);
    return withNodes(changed);
  }

  /**
   * {@return a copy of this spec without a node}
   *
   * @param node the node's name; one that the spec lacks is ignored
   * @throws IllegalArgumentException if it is the only node
   */
  public HashRingSpec withoutNode(String node) {
    Map<String, Double> changed = new HashMap<>(weights());
    changed.remove(node);
    return withNodes(changed);
  }

  /**
   * {@return a copy of this spec with other nodes in place of all its own}
   *
   * @param weights the name and the weight of each node
   * @throws IllegalArgumentException if there are not 1 to 8,192 nodes, a name is not 1 to 512
   *     bytes, a weight is not positive, or the ring would have over 2<sup>23</sup> points
   */
  public HashRingSpec withNodes(Map<String, ? extends Number> weights) {
    return build(new RingNodes(weights), pointsPerNode(), seed());
  }

  /** {@return the number of points, or virtual nodes, that a node of weight 1 has on the ring} */
  public int pointsPerNode() {
    return layout.pointsPerNode();
  }

  /** {@return the weight of each node by its name, in the order of the names' UTF-8 bytes} */
  public Map<String, Double> weights() {
    return nodes.with(nodes.weights);
  }

  /** {@return the fraction of all keys that each node gets, by its name} */
  public Map<String, Double> shares() {
    return nodes.with(points().shares());
  }

  /**
   * {@return the fraction of all keys that would change node if this ring became another}
   *
   * @param other the ring after the change
   * @throws IllegalArgumentException if the seeds differ
   */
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
