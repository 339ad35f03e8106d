package io.sketchbook;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/**
 * The questions that a {@link KeyedHyperLogLog} answers, alone or in a {@linkplain #unionOf union}
 * with others. Writers may go on meanwhile, and an answer has every add that returned before it was
 * asked for.
 *
 * <p>A group of up to 2<sup>precision</sup> / 16 keys is counted all but exactly. A larger one has
 * the very estimate of a {@link HyperLogLog} with its keys.
 */
public interface DistinctCounts {
  /**
   * Views several sketches as one, such as those of 30 days. Nothing is copied, and the view shows
   * later adds too. Its precision is the lowest of theirs.
   *
   * @param sketches handles that stay open while the view is used
   * @return a view in which each group has the keys that it has in any of the sketches
   * @throws IllegalArgumentException if the seeds of the sketches differ
   */
  static DistinctCounts unionOf(Collection<KeyedHyperLogLog> sketches) {
    GroupQueries union = new GroupQueries(List.copyOf(sketches));
    union.precision();
    return union;
  }

  /**
   * Estimates the number of distinct keys in a group.
   *
   * @param group the name, taken as its UTF-8 bytes
   * @return the estimate, which is 0 for an unknown group
   */
  default long estimate(String group) {
    return bounds(group).estimate();
  }

  /**
   * Estimates the number of distinct keys in a group.
   *
   * @param group the name, taken as 8 little-endian bytes
   * @return the estimate, which is 0 for an unknown group
   */
  default long estimate(long group) {
    return bounds(group).estimate();
  }

  /**
   * Estimates the number of distinct keys in a group.
   *
   * @param group the name's parts
   * @return the estimate, which is 0 for an unknown group
   */
  default long estimate(Key group) {
    return bounds(group).estimate();
  }

  /**
   * Estimates the number of distinct keys in a group, with bounds.
   *
   * @param group the name, taken as its UTF-8 bytes
   * @return the estimate, and bounds that hold 95% of the time; all 0 for an unknown group
   */
  default Bounds bounds(String group) {
    return bounds(new Key().add(requireNonNull(group, "group")));
  }

  /**
   * Estimates the number of distinct keys in a group, with bounds.
   *
   * @param group the name, taken as 8 little-endian bytes
   * @return the estimate, and bounds that hold 95% of the time; all 0 for an unknown group
   */
  default Bounds bounds(long group) {
    return bounds(new Key().add(group));
  }

  /**
   * Estimates the number of distinct keys in a group, with bounds.
   *
   * @param group the name's parts
   * @return the estimate, and bounds that hold 95% of the time; all 0 for an unknown group
   */
  Bounds bounds(Key group);

  /**
   * Estimates the number of distinct keys in several groups together.
   *
   * @param groups the names, of which unknown ones count as empty
   * @return the estimate, in which a key that is in several groups counts once
   */
  default long estimateUnion(Collection<String> groups) {
    return unionBounds(groups).estimate();
  }

  /**
   * Estimates the number of distinct keys in several groups together, with bounds.
   *
   * @param groups the names, of which unknown ones count as empty
   * @return the estimate, and bounds that hold 95% of the time
   */
  Bounds unionBounds(Collection<String> groups);

  /**
   * Does the same for groups whose names have any form.
   *
   * @param groups the names, in a batch from {@link KeyedHyperLogLog#newBatch}
   * @return the estimate, and bounds that hold 95% of the time
   * @throws IllegalArgumentException if the batch does not keep the bytes of its keys
   */
  Bounds unionBounds(KeyBatch groups);

  /** {@return the number of distinct keys in all groups together} This reads every group. */
  Bounds totalBounds();

  /**
   * Ranks the groups by their estimates. This reads every group, and keeps only the best.
   *
   * @param n the most groups to return
   * @return the groups with the most keys, largest first; equal ones in the order of their bytes
   * @throws IllegalArgumentException if n is negative
   */
  List<KeyCount> top(int n);

  /**
   * Goes through all groups, in no useful order and with a heap that does not grow with them.
   *
   * @param action gets each group's name and estimate, once, and may use the sketch
   */
  void forEach(Consumer<? super KeyCount> action);
}
