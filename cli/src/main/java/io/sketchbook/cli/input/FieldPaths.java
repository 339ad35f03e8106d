package io.sketchbook.cli.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A place in a JSON record, as the paths of the wanted fields see it: which fields are the value
 * there, and which names lead on. From the top, {@code a.b} is reached by "a" and then "b", or by
 * the one name "a.b".
 */
final class FieldPaths {
  /** Every place to which no path leads. */
  static final FieldPaths NONE = of(List.of());

  /** The indices of the fields whose path ends here. */
  final int[] fields;

  private final byte[][] names;
  private final FieldPaths[] places;

  /** For each name, the index in an array that it spells, or -1. */
  private final int[] indices;

  /** Takes the path to this place with a dot behind it, and the places that are already made. */
  private FieldPaths(List<String> paths, String prefix, Map<String, FieldPaths> made) {
    fields =
        IntStream.range(0, paths.size()).filter(i -> prefix.equals(paths.get(i) + '.')).toArray();
    Map<String, FieldPaths> next = new LinkedHashMap<>();
    for (String path : paths) {
      String dotted = path + '.';
      for (int end = prefix.length(); end < dotted.length() && dotted.startsWith(prefix); end++) {
        if (dotted.charAt(end) == '.') {
          String longer = dotted.substring(0, end + 1);
          if (!made.containsKey(longer)) {
            made.put(longer, new FieldPaths(paths, longer, made));
          }
          next.put(dotted.substring(prefix.length(), end), made.get(longer));
        }
      }
    }
    names = next.keySet().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    indices = next.keySet().stream().mapToInt(FieldPaths::indexSpelledBy).toArray();
    places = next.values().toArray(FieldPaths[]::new);
  }

  /** Returns the top of a record. */
  static FieldPaths of(List<String> paths) {
    return new FieldPaths(paths, "", new HashMap<>());
  }

  /** Returns the place of an object's member. */
  FieldPaths follow(byte[] name, int start, int length) {
    for (int i = 0; i < names.length; i++) {
      if (names[i].length == length
          && Arrays.equals(names[i], 0, length, name, start, start + length)) {
        return places[i];
      }
    }
    return NONE;
  }

  /** Returns the place of an array's element. */
  FieldPaths follow(int index) {
    for (int i = 0; i < indices.length; i++) {
      if (indices[i] == index) {
        return places[i];
      }
    }
    return NONE;
  }

  private static int indexSpelledBy(String name) {
    return name.matches("0|[1-9][0-9]{0,8}") ? Integer.parseInt(name) : -1;
  }
}
