package io.sketchbook.internal.distinct;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.Bounds;
import io.sketchbook.DistinctCounts;
import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyCount;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.KeyedHyperLogLogSpec;
import io.sketchbook.SketchStore;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

/**
 * Holds two keyed HyperLogLogs against exact sets. A small set must be counted exactly, and a large
 * one must have the bounds of a plain HyperLogLog of its keys.
 */
@Tag("slow")
class KeyedModelTest {
  private static final List<String> NAMES =
      List.of("", "\0", "a", "8 bytes.", "9 bytes..", "홍길동", "x".repeat(4095), "x".repeat(4096));

  enum Action {
    ADD,
    ADD_ALL,
    MERGE
  }

  /** The keys go to {@code spread} groups in turn. */
  record Change(Action action, int sketch, int group, int spread, int firstKey, int keys) {}

  @Property(tries = 25, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void everyQueryAnswersAsTheSetsDo(
      @ForAll @IntRange(min = 3, max = 13) int precision,
      @ForAll boolean isSeeded,
      @ForAll("changes") List<Change> changes) {
    KeyedHyperLogLogSpec spec = KeyedHyperLogLogSpec.of(precision).withSeed(isSeeded ? 7 : 0);
    try (SketchStore store = SketchStore.temporary()) {
      List<Model> models = List.of(new Model(store, "0", spec), new Model(store, "1", spec));
      for (Change change : changes) {
        models.get(change.sketch).apply(change, models.get(1 - change.sketch));
      }
      models.forEach(model -> model.assertAnswers(model.sketch));
      DistinctCounts union = DistinctCounts.unionOf(models.stream().map(m -> m.sketch).toList());
      models.get(0).takeSetsOf(models.get(1));
      models.get(0).assertAnswers(union);
    }
  }

  @Provide
  Arbitrary<List<Change>> changes() {
    return Combinators.combine(
            Arbitraries.of(Action.class),
            Arbitraries.of(0, 1),
            Arbitraries.integers().between(0, NAMES.size() - 1),
            Arbitraries.of(1, 1, 3),
            Arbitraries.integers().between(0, 1000),
            Arbitraries.of(1, 2, 3, 9, 16, 17, 64, 65, 200, 700, 3000))
        .as(Change::new)
        .list()
        .ofMinSize(4)
        .ofMaxSize(14);
  }

  private static final class Model {
    private final SketchStore store;
    private final KeyedHyperLogLog sketch;
    private final Map<String, Set<Long>> sets = new HashMap<>();

    Model(SketchStore store, String name, KeyedHyperLogLogSpec spec) {
      this.store = store;
      sketch = store.openOrCreate(name, spec);
    }

    void apply(Change change, Model other) {
      if (change.action == Action.MERGE) {
        sketch.merge(other.sketch);
        takeSetsOf(other);
        return;
      }
      KeyBatch groups = sketch.newBatch(change.keys);
      KeyBatch keys = new KeyBatch(change.keys);
      for (int i = 0; i < change.keys; i++) {
        String name = NAMES.get((change.group + i % change.spread) % NAMES.size());
        long key = (long) change.firstKey + i;
        setOf(name).add(key);
        if (change.action == Action.ADD) {
          sketch.add(name, key);
        } else {
          groups.add(name);
          keys.add(key);
        }
      }
      sketch.addAll(groups, keys);
    }

    void takeSetsOf(Model other) {
      other.sets.forEach((name, keys) -> setOf(name).addAll(keys));
    }

    void assertAnswers(DistinctCounts actual) {
      Map<String, Long> expected = new HashMap<>();
      for (String name : NAMES) {
        Bounds bounds = boundsOf(List.of(name));
        assertThat(actual.bounds(name)).isEqualTo(bounds);
        if (sets.containsKey(name)) {
          expected.put(name, bounds.estimate());
        }
      }
      Map<String, Long> listed = new HashMap<>();
      actual.forEach(group -> listed.merge(group.text(), group.count(), Long::sum));
      assertThat(listed).isEqualTo(expected);
      Comparator<String> mostFirst = Comparator.comparing(name -> -expected.get(name));
      assertThat(actual.top(3).stream().map(KeyCount::text).toList())
          .isEqualTo(
              expected.keySet().stream().sorted(mostFirst.thenComparing(n -> n)).limit(3).toList());
      assertThat(actual.unionBounds(NAMES.subList(0, 3))).isEqualTo(boundsOf(NAMES.subList(0, 3)));
      assertThat(actual.totalBounds()).isEqualTo(boundsOf(NAMES));
    }

    private Set<Long> setOf(String name) {
      return sets.computeIfAbsent(name, unused -> new HashSet<>());
    }

    private Bounds boundsOf(List<String> names) {
      Set<Long> keys = new HashSet<>();
      names.forEach(name -> keys.addAll(sets.getOrDefault(name, Set.of())));
      KeyedHyperLogLogSpec spec = sketch.spec();
      if (keys.size() <= Math.max(16, (1 << spec.precision()) / 16)) {
        return new Bounds(keys.size(), keys.size(), keys.size());
      }
      store.delete("plain");
      HyperLogLog plain =
          store.openOrCreate("plain", HyperLogLogSpec.of(spec.precision()).withSeed(spec.seed()));
      keys.forEach(plain::add);
      return plain.bounds();
    }
  }
}
