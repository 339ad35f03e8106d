package io.sketchbook;

import io.sketchbook.format.internal.BloomLayout;
import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.CountingLayout;
import io.sketchbook.format.internal.ExpiringLayout;
import io.sketchbook.format.internal.FingerprintLayout;
import io.sketchbook.format.internal.HyperLogLogLayout;
import io.sketchbook.format.internal.KeyedHyperLogLogLayout;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.RingLayout;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.format.internal.SlidingCountMinLayout;
import io.sketchbook.format.internal.SlidingHyperLogLogLayout;
import io.sketchbook.format.internal.SlidingTopKLayout;
import io.sketchbook.format.internal.TopKLayout;
import io.sketchbook.internal.distinct.HyperLogLogKernel;
import io.sketchbook.internal.distinct.KeyedKernel;
import io.sketchbook.internal.distinct.SlidingHyperLogLogKernel;
import io.sketchbook.internal.filter.BloomKernel;
import io.sketchbook.internal.filter.CountingKernel;
import io.sketchbook.internal.filter.ExpiringKernel;
import io.sketchbook.internal.filter.ScalableKernel;
import io.sketchbook.internal.fingerprint.FingerprintKernel;
import io.sketchbook.internal.frequency.CountMinKernel;
import io.sketchbook.internal.frequency.SlidingCountsKernel;
import io.sketchbook.internal.frequency.SlidingTopKKernel;
import io.sketchbook.internal.frequency.TopKKernel;
import io.sketchbook.internal.hashring.RingKernel;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import io.sketchbook.internal.store.KernelFactory;
import java.time.InstantSource;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The registry of kinds: for each layout, its kernel, its spec and the class of its handles. */
final class Kinds {
  private interface KernelConstructor<L> {
    Kernel create(Host host, L layout, InstantSource clock);
  }

  private record Registration<L extends Layout>(
      Class<L> type,
      KernelConstructor<L> kernel,
      BiFunction<L, Kernel, SketchSpec<?>> spec,
      Function<Handle, Sketch> sketch) {
    Kernel newKernel(Host host, Layout layout, InstantSource clock) {
      return kernel.create(host, type.cast(layout), clock);
    }

    SketchSpec<?> specOf(Kernel running) {
      return spec.apply(type.cast(running.presentLayout()), running);
    }
  }

  private Kinds() {}

  static KernelFactory kernels(InstantSource clock) {
    return (host, layout) -> of(layout).newKernel(host, layout, clock);
  }

  static SketchSpec<?> specOf(Kernel kernel) {
    return of(kernel.layout).specOf(kernel);
  }

  static Sketch newSketch(Handle handle) {
    return of(handle.last().kernel.layout).sketch().apply(handle);
  }

  /** A switch, so that the compiler misses no kind and a program loads only those that it uses. */
  private static Registration<?> of(Layout any) {
    return switch (any.kind()) {
      case BLOOM ->
          new Registration<>(
              BloomLayout.class,
              (host, layout, clock) -> new BloomKernel(host, layout),
              (layout, kernel) -> new BloomSpec(layout),
              BloomFilter::new);
      case SCALABLE_BLOOM ->
          new Registration<>(
              ScalableLayout.class,
              (host, layout, clock) -> new ScalableKernel(host, layout),
              (layout, kernel) -> new ScalableBloomSpec(layout),
              ScalableBloomFilter::new);
      case COUNTING_BLOOM ->
          new Registration<>(
              CountingLayout.class,
              (host, layout, clock) -> new CountingKernel(host, layout),
              (layout, kernel) -> new CountingBloomSpec(layout),
              CountingBloomFilter::new);
      case EXPIRING_BLOOM ->
          new Registration<>(
              ExpiringLayout.class,
              (host, layout, clock) -> new ExpiringKernel(host, layout, clock),
              (layout, kernel) -> new ExpiringBloomSpec(layout),
              ExpiringBloomFilter::new);
      case HYPER_LOG_LOG ->
          new Registration<>(
              HyperLogLogLayout.class,
              (host, layout, clock) -> new HyperLogLogKernel(host, layout),
              (layout, kernel) -> new HyperLogLogSpec(layout),
              HyperLogLog::new);
      case COUNT_MIN ->
          new Registration<>(
              CountMinLayout.class,
              (host, layout, clock) -> new CountMinKernel(host, layout),
              (layout, kernel) -> new CountMinSpec(layout),
              CountMin::new);
      case TOP_K ->
          new Registration<>(
              TopKLayout.class,
              (host, layout, clock) -> new TopKKernel(host, layout),
              (layout, kernel) -> new TopKSpec(layout),
              TopK::new);
      case FINGERPRINT_SET ->
          new Registration<>(
              FingerprintLayout.class,
              FingerprintKernel::new,
              (layout, kernel) -> FingerprintSetSpec.ofTable(layout),
              FingerprintSet::new);
      case KEYED_HYPER_LOG_LOG ->
          new Registration<>(
              KeyedHyperLogLogLayout.class,
              (host, layout, clock) -> new KeyedKernel(host, layout),
              (layout, kernel) -> new KeyedHyperLogLogSpec(layout),
              KeyedHyperLogLog::new);
      case SLIDING_HYPER_LOG_LOG ->
          new Registration<>(
              SlidingHyperLogLogLayout.class,
              SlidingHyperLogLogKernel::new,
              (layout, kernel) -> new SlidingHyperLogLogSpec(layout),
              SlidingHyperLogLog::new);
      case SLIDING_COUNT_MIN ->
          new Registration<>(
              SlidingCountMinLayout.class,
              SlidingCountsKernel::new,
              (layout, kernel) -> new SlidingCountMinSpec(layout),
              SlidingCountMin::new);
      case SLIDING_TOP_K ->
          new Registration<>(
              SlidingTopKLayout.class,
              SlidingTopKKernel::new,
              (layout, kernel) -> new SlidingTopKSpec(layout),
              SlidingTopK::new);
      case RING ->
          new Registration<>(
              RingLayout.class,
              (host, layout, clock) -> new RingKernel(host, layout),
              (layout, kernel) -> new HashRingSpec(layout, ((RingKernel) kernel).nodes),
              HashRing::new);
    };
  }
}
