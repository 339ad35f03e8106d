package io.sketchbook.cli.report;

import io.sketchbook.HashRingSpec;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The shares of a ring's nodes, and the cost of changing them. */
public final class RingReport {
  private RingReport() {}

  public static List<Report> nodes(HashRingSpec ring) {
    Map<String, Double> shares = ring.shares();
    List<Report> rows = new ArrayList<>();
    ring.weights()
        .forEach(
            (node, weight) ->
                rows.add(
                    new Report()
                        .put("node", node)
                        .put("weight", weight)
                        .putShare("share", shares.getOrDefault(node, 0.0))));
    return rows;
  }

  public static Report change(HashRingSpec before, HashRingSpec after) {
    Map<String, Double> weights = after.weights();
    Map<String, Double> oldShares = before.shares();
    Map<String, Double> newShares = after.shares();
    Set<String> nodes = new TreeSet<>(oldShares.keySet());
    nodes.addAll(newShares.keySet());
    List<Report> rows = new ArrayList<>();
    for (String node : nodes) {
      rows.add(
          new Report()
              .put("node", node)
              .put("weight", weights.getOrDefault(node, 0.0))
              .putShare("shareBefore", oldShares.getOrDefault(node, 0.0))
              .putShare("share", newShares.getOrDefault(node, 0.0)));
    }
    Report report = new Report().putShare("keysMoved", before.shareMovedBy(after));
    if (!oldShares.keySet().equals(newShares.keySet())) {
      int staying = oldShares.size() + newShares.size() - nodes.size();
      report.putShare(
          "keysMovedByModulo", movedByModulo(oldShares.size(), newShares.size(), staying));
    }
    return report.putTable("nodes", rows);
  }

  /**
   * Returns what {@code hash % N} moves at best, which is when the staying nodes keep their
   * numbers. Of lcm(before, after) consecutive hashes, exactly one then stays on each of them.
   */
  static double movedByModulo(int before, int after, int staying) {
    int gcd = BigInteger.valueOf(before).gcd(BigInteger.valueOf(after)).intValue();
    return 1 - (double) staying * gcd / before / after;
  }
}
