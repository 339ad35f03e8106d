package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.SketchStore;
import io.sketchbook.internal.file.SketchNames;
import io.sketchbook.support.KillPoint;
import io.sketchbook.support.Visits;
import io.sketchbook.testkit.Step;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * The allocations of a keyed HyperLogLog, for {@link Protocol#GROUPS}. The victim gives one group
 * blocks, merges in another that has registers, and then creates groups until the file has grown.
 */
final class KeyedSteps {
  private static final String NAME = "subject";
  private static final String SOURCE = "source";
  private static final int BUSY_KEYS = 20;

  /** With so many groups, most new ones find their root node full. */
  private static final int CROWD = 7000;

  private static final int NEW_GROUPS = 200;

  private KeyedSteps() {}

  /** Each runs from just before an allocation to the end of its call. */
  static List<Protocol.Stretch> stretches() {
    return List.of(
        from("GroupRecords", "create", 1),
        from("GroupCells", "append", 1),
        from("GroupCells", "append", 2),
        from("GroupCells", "registersOf", 1),
        from("GroupIndex", "split", 1),
        from("Heap", "growBeyond", 1));
  }

  static Protocol.Survivor prepare(SketchStore store) {
    KeyedHyperLogLog source = store.keyedHyperLogLog(SOURCE, 4);
    LongStream.range(0, 1000).forEach(key -> source.add("large", key));
    // The model shows which group makes the file grow.
    KeyedHyperLogLog model = store.keyedHyperLogLog("model", 4);
    LongStream.range(0, CROWD).forEach(group -> model.add(group, 0));
    long end = addUntilGrown(model, CROWD, group -> {});
    KeyedHyperLogLog sketch = store.keyedHyperLogLog(NAME, 4);
    long first = end - NEW_GROUPS;
    LongStream.range(0, first).forEach(group -> sketch.add(group, 0));
    return said -> {
      int keys = Math.min(said.size(), BUSY_KEYS);
      KeyedHyperLogLog acknowledged = store.keyedHyperLogLog("acknowledged", 4);
      addBusyKeys(acknowledged, keys, key -> {});
      if (said.size() > BUSY_KEYS) {
        acknowledged.merge(source);
      }
      long groups = first + Math.max(0, said.size() - BUSY_KEYS - 1);
      LongStream.range(0, groups).forEach(group -> acknowledged.add(group, 0));
      Visits.assertHolds(sketch, acknowledged);

      for (KeyedHyperLogLog each : List.of(sketch, model)) {
        LongStream.range(first, end + NEW_GROUPS).forEach(group -> each.add(group, 0));
        addBusyKeys(each, 10 * BUSY_KEYS, key -> {});
        each.merge(source);
      }
      Visits.assertAlike(sketch, model);
      assertThat(store.directory().resolve(SketchNames.toPath(NAME))).hasSize(sketch.sizeInBytes());
    };
  }

  /** The victim prints a line for each call that has returned. */
  static Protocol.Call victim(SketchStore store) {
    KeyedHyperLogLog sketch = store.open(NAME, KeyedHyperLogLog.class);
    KeyedHyperLogLog source = store.open(SOURCE, KeyedHyperLogLog.class);
    long first = Visits.counts(sketch).size();
    return () -> {
      addBusyKeys(sketch, BUSY_KEYS, System.out::println);
      sketch.merge(source);
      System.out.println("merged");
      addUntilGrown(sketch, first, System.out::println);
    };
  }

  private static void addBusyKeys(KeyedHyperLogLog sketch, int keys, LongConsumer done) {
    for (long key = 0; key < keys; key++) {
      sketch.add("busy", key);
      done.accept(key);
    }
  }

  private static long addUntilGrown(KeyedHyperLogLog sketch, long first, LongConsumer done) {
    long size = sketch.sizeInBytes();
    long group = first;
    for (; sketch.sizeInBytes() == size; group++) {
      sketch.add(group, 0);
      done.accept(group);
    }
    return group;
  }

  private static Protocol.Stretch from(String className, String method, int nth) {
    Step begin = Step.entryTo("io.sketchbook.internal.distinct." + className, method);
    return new Protocol.Stretch(begin, nth, KillPoint.BEFORE_AN_UPDATE_IS_CONFIRMED.step(), 1);
  }
}
