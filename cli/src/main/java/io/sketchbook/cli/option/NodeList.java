package io.sketchbook.cli.option;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lists of a ring's nodes as people type them: {@code a,b,c=2}. */
public final class NodeList {
  /** A comma, unless a backslash makes it part of a name. */
  public static final String SEPARATOR = "(?<!\\\\),";

  private NodeList() {}

  public static String name(String typed) {
    return typed.strip().replace("\\,", ",");
  }

  /**
   * Returns the weight of each node. One that is typed without a weight keeps its present one, or
   * gets 1.
   */
  public static Map<String, Double> weights(List<String> typed, Map<String, Double> present) {
    Map<String, Double> weights = new LinkedHashMap<>();
    for (String node : typed) {
      int equals = node.lastIndexOf('=');
      String name = name(equals < 0 ? node : node.substring(0, equals));
      double weight =
          equals < 0 ? present.getOrDefault(name, 1.0) : weight(node, node.substring(equals + 1));
      if (weights.put(name, weight) != null) {
        throw new IllegalArgumentException("the node '" + name + "' is listed twice");
      }
    }
    return weights;
  }

  private static double weight(String node, String text) {
    try {
      return new BigDecimal(text.strip()).doubleValue();
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "'" + node + "' does not end in a weight, as in cache-1=2.5", e);
    }
  }
}
