package io.sketchbook.internal.hashring;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.format.internal.Require;
import io.sketchbook.format.internal.RingLayout;
import java.io.Serializable;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.BitUtil;

/**
 * The nodes of a ring and their weights, in the byte order of their names whatever they came in.
 */
public final class RingNodes implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Comparator<String> BYTE_ORDER =
      Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned);

  final String[] names;
  public final double[] weights;

  public RingNodes(Map<String, ? extends Number> nodes) {
    Require.inRange("the number of nodes", nodes.size(), 1, RingLayout.MAX_NODES);
    names = new String[nodes.size()];
    weights = new double[nodes.size()];
    List<Map.Entry<String, ? extends Number>> sorted = new ArrayList<>(nodes.entrySet());
    sorted.sort(Comparator.comparing(Map.Entry::getKey, BYTE_ORDER));
    for (int i = 0; i < names.length; i++) {
      names[i] = sorted.get(i).getKey();
      weights[i] = sorted.get(i).getValue().doubleValue();
      Require.utf8("a node's name", names[i], RingLayout.MAX_NAME_BYTES);
      if (!(weights[i] > 0 && Double.isFinite(weights[i]))) {
        throw new IllegalArgumentException(
            "the weight of '" + names[i] + "' is " + weights[i] + ", but must be above 0");
      }
    }
  }

  public static RingNodes of(Collection<String> names) {
    Map<String, Double> nodes = new LinkedHashMap<>();
    for (String name : names) {
      if (nodes.put(name, 1.0) != null) {
        throw new IllegalArgumentException("the node '" + name + "' is listed twice");
      }
    }
    return new RingNodes(nodes);
  }

  /** Throws {@link IllegalArgumentException} for bytes that {@link #encode} would not give. */
  static RingNodes decode(ByteBuffer bytes) {
    Map<String, Double> nodes = new LinkedHashMap<>();
    try {
      while (bytes.hasRemaining()) {
        double weight = bytes.getDouble();
        int length =
            (int) Require.inRange("a name's length", bytes.getLong(), 1, RingLayout.MAX_NAME_BYTES);
        byte[] padded = new byte[BitUtil.align(length, Long.BYTES)];
        bytes.get(padded);
        nodes.put(new String(padded, 0, length, UTF_8), weight);
      }
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("its last node is cut short", e);
    }
    RingNodes decoded = new RingNodes(nodes);
    if (!decoded.encode().equals(bytes.flip())) {
      throw new IllegalArgumentException("its nodes are out of order, or not UTF-8");
    }
    return decoded;
  }

  public ByteBuffer encode() {
    int length = 0;
    for (String name : names) {
      length += 2 * Long.BYTES + BitUtil.align(name.getBytes(UTF_8).length, Long.BYTES);
    }
    ByteBuffer bytes = ByteBuffer.allocate(length).order(LITTLE_ENDIAN);
    for (int i = 0; i < names.length; i++) {
      byte[] name = names[i].getBytes(UTF_8);
      bytes.putDouble(weights[i]).putLong(name.length).put(name);
      bytes.position(BitUtil.align(bytes.position(), Long.BYTES));
    }
    return bytes.flip();
  }

  /** Returns the nodes in order, each with its value from an array in the same order. */
  public Map<String, Double> with(double[] values) {
    Map<String, Double> nodes = new LinkedHashMap<>();
    for (int i = 0; i < names.length; i++) {
      nodes.put(names[i], values[i]);
    }
    return Collections.unmodifiableMap(nodes);
  }
}
