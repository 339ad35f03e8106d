package io.sketchbook.format.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What can be merged with what. Each {@link Layout} has one rule, which serves it as a source and
 * as a target.
 *
 * @param properties what a source must share with the target, in the order in which it is checked
 * @param target the layout to create if this one is the first source of a merge into a new name
 * @param refusal why this layout can be no target; null if it can
 */
public record MergeRule(
    Effect effect, List<Property> properties, Layout target, @Nullable String refusal) {
  /** What a merge does to the target. */
  public enum Effect {
    /** Merging a source twice gives what merging it once does. */
    UNION,
    /** Counts are added, so a merge that was cut short cannot be run again. */
    SUM
  }

  /** A parameter that must be equal in source and target or, if it is a minimum, no lower. */
  public record Property(String name, Object value, boolean isMinimum) {
    boolean admits(Property source) {
      return isMinimum ? (int) source.value >= (int) value : source.value.equals(value);
    }
  }

  static MergeRule of(Layout layout, Effect effect) {
    return new MergeRule(effect, List.of(), layout, null).same("kind", layout.kind().label());
  }

  static MergeRule none(Layout layout) {
    return of(layout, Effect.UNION)
        .onlyAsSource(layout, "a " + layout.kind().label() + " cannot be merged");
  }

  MergeRule same(String name, Object value) {
    return with(new Property(name, value, false));
  }

  MergeRule atLeast(String name, int value) {
    return with(new Property(name, value, true));
  }

  MergeRule onlyAsSource(Layout target, String refusal) {
    return new MergeRule(effect, properties, target, refusal);
  }

  /** Says whether anything can be merged into this layout. */
  public boolean takesMerges() {
    return refusal == null;
  }

  /** Says whether merges into this layout add counts. */
  public boolean takesSums() {
    return takesMerges() && effect == Effect.SUM;
  }

  /** Returns why a source cannot be merged into this layout, with both values if they differ. */
  public Optional<String> obstacleTo(Layout source) {
    List<Property> theirs = source.mergeRule().properties;
    // The kind comes first, so the lists line up from there on.
    for (int i = 0; i < properties.size(); i++) {
      Property ours = properties.get(i);
      if (!ours.admits(theirs.get(i))) {
        return Optional.of(
            "%s is %s in the source and %s in the target"
                .formatted(ours.name, theirs.get(i).value, ours.value));
      }
    }
    return Optional.ofNullable(refusal);
  }

  /** Returns a target for two sources. If there is none, the one returned refuses the second. */
  public static Layout targetFor(Layout first, Layout second) {
    Layout ours = first.mergeRule().target;
    Layout theirs = second.mergeRule().target;
    return ours.mergeRule().obstacleTo(second).isPresent()
            && theirs.mergeRule().obstacleTo(first).isEmpty()
        ? theirs
        : ours;
  }

  private MergeRule with(Property property) {
    List<Property> more = new ArrayList<>(properties);
    more.add(property);
    return new MergeRule(effect, more, target, refusal);
  }
}
