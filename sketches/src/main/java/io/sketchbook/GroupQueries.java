package io.sketchbook;

import static java.util.Objects.requireNonNull;

import io.sketchbook.format.internal.MergeRule;
import io.sketchbook.format.internal.Require;
import io.sketchbook.internal.batch.KeptKeys;
import io.sketchbook.internal.distinct.GroupPart;
import io.sketchbook.internal.distinct.GroupUnion;
import io.sketchbook.internal.distinct.KeyedKernel;
import io.sketchbook.internal.kernel.Kernel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Answers for the union of some keyed HyperLogLogs, of which it reads one at a time. Reading a
 * group twice changes no union, so a read may start over if its sketch is replaced.
 */
final class GroupQueries implements DistinctCounts {
  private static final Comparator<KeyCount> BEST_FIRST =
      Comparator.comparingLong(KeyCount::count)
          .reversed()
          .thenComparing(KeyCount::key, Arrays::compareUnsigned);

  private final List<KeyedHyperLogLog> sketches;

  GroupQueries(List<KeyedHyperLogLog> sketches) {
    this.sketches = sketches;
  }

  @Override
  public Bounds bounds(Key group) {
    int length = requireNonNull(group, "group").length();
    return boundsOf((kernel, union) -> kernel.read(group.bytes(), 0, length, union));
  }

  @Override
  public Bounds unionBounds(Collection<String> groups) {
    Key name = new Key();
    return boundsOf(
        (kernel, union) -> {
          for (String group : groups) {
            name.clear().add(requireNonNull(group, "group"));
            kernel.read(name.bytes(), 0, name.length(), union);
          }
        });
  }

  @Override
  public Bounds unionBounds(KeyBatch groups) {
    KeptKeys names = groups.keys.keptKeys();
    return boundsOf(
        (kernel, union) -> {
          for (int i = 0; i < groups.size(); i++) {
            kernel.read(names.bytes(), names.start(i), names.length(i), union);
          }
        });
  }

  @Override
  public Bounds totalBounds() {
    return boundsOf((kernel, union) -> kernel.read(GroupPart.ALL, 0, name -> union));
  }

  @Override
  public List<KeyCount> top(int n) {
    Require.inRange("n", n, 0, Integer.MAX_VALUE);
    PriorityQueue<KeyCount> best = new PriorityQueue<>(BEST_FIRST.reversed());
    LongSupplier floor = () -> best.size() < n || n == 0 ? 0 : best.element().count();
    forEachUnion(
        floor,
        (name, keys) -> {
          if (n > 0 && keys.mayReach(floor.getAsLong())) {
            KeyCount group = new KeyCount(name, keys.bounds().estimate());
            if (best.size() < n) {
              best.add(group);
            } else if (BEST_FIRST.compare(group, best.element()) < 0) {
              best.remove();
              best.add(group);
            }
          }
        });
    return best.stream().sorted(BEST_FIRST).toList();
  }

  @Override
  public void forEach(Consumer<? super KeyCount> action) {
    forEachUnion(
        () -> 0, (name, keys) -> action.accept(new KeyCount(name, keys.bounds().estimate())));
  }

  /** Returns the lowest precision, or throws if the sketches cannot be read together. */
  int precision() {
    int lowest = Integer.MAX_VALUE;
    Kernel first = null;
    for (KeyedHyperLogLog sketch : sketches) {
      KeyedKernel kernel = (KeyedKernel) sketch.read(present -> present);
      if (first == null) {
        first = kernel;
      } else {
        kernel.requireMergeableInto(MergeRule.targetFor(first.layout, kernel.layout), first.host);
      }
      lowest = Math.min(lowest, kernel.precision);
    }
    return first == null ? HyperLogLogSpec.DEFAULT_PRECISION : lowest;
  }

  private Bounds boundsOf(BiConsumer<KeyedKernel, GroupUnion> reader) {
    GroupUnion union = new GroupUnion(precision());
    readEach(kernel -> reader.accept(kernel, union));
    return union.bounds();
  }

  /**
   * Gathers a small part of the groups from all sketches, hands them on, and takes the next. It may
   * leave out groups whose estimate is below the floor.
   */
  private void forEachUnion(LongSupplier floor, BiConsumer<byte[], GroupUnion> action) {
    int precision = precision();
    int bits = GroupPart.bitsFor(sketches.stream().mapToLong(Sketch::sizeInBytes).sum());
    long seed = sketches.isEmpty() ? 0 : sketches.get(0).spec().seed();
    Map<ByteBuffer, GroupUnion> unions = new HashMap<>();
    for (long number = 0; number < 1L << bits; number++) {
      GroupPart part = new GroupPart(bits, number);
      // A group that is small in one of several sketches may be large in their union.
      long least = sketches.size() == 1 ? floor.getAsLong() : 0;
      readEach(
          kernel ->
              withSeed(seed, kernel)
                  .read(
                      part,
                      least,
                      name ->
                          unions.computeIfAbsent(
                              ByteBuffer.wrap(name), unused -> new GroupUnion(precision))));
      unions.forEach(
          (name, keys) -> {
            // A kill can leave a group without its first key.
            if (!keys.isEmpty()) {
              byte[] bytes = new byte[name.remaining()];
              name.get(0, bytes);
              action.accept(bytes, keys);
            }
          });
      unions.clear();
    }
  }

  /** Under another seed the parts hold other names, so groups would be missed or come twice. */
  private static KeyedKernel withSeed(long seed, KeyedKernel kernel) {
    if (kernel.layout.seed() != seed) {
      throw new IllegalStateException(
          kernel.host + " was replaced by one of another seed while it was being read; ask again");
    }
    return kernel;
  }

  private void readEach(Consumer<KeyedKernel> reader) {
    for (KeyedHyperLogLog sketch : sketches) {
      sketch.read(
          kernel -> {
            reader.accept((KeyedKernel) kernel);
            return kernel;
          });
    }
  }
}
