package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import io.sketchbook.BloomFilter;
import io.sketchbook.BloomSpec;
import io.sketchbook.CountMin;
import io.sketchbook.CountMinSpec;
import io.sketchbook.CountingBloomFilter;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeySetSketch;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SketchStore;
import io.sketchbook.TopK;
import io.sketchbook.TopKSpec;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges and estimates, beside a copy of as many bytes between direct buffers. Each timed merge has
 * a new target that holds as many other keys as the source, so it really changes the cells.
 */
final class WholeSketchCalls {
  private final Lab lab;
  private final Table table =
      new Table(
          "µs a call",
          "MB",
          "copy",
          "merge",
          "merge into a new name, for each source",
          "estimate",
          "merge, times as fast as the copy",
          "into a new name, times as fast as the copy",
          "estimate, times as fast as the copy");

  private WholeSketchCalls(Lab lab) {
    this.lab = lab;
  }

  static String eachKind(Lab lab) throws IOException {
    WholeSketchCalls calls = new WholeSketchCalls(lab);
    long keys = lab.shrink(1_000_000);
    calls.bloom(keys, null);
    calls.time(
        "counting, `approximateCount`",
        CountingBloomSpec.of(keys, 0.01),
        keys,
        CountingBloomFilter::merge,
        CountingBloomFilter::approximateCount,
        null);
    calls.time(
        "HyperLogLog, `estimate`",
        HyperLogLogSpec.of(HyperLogLogSpec.DEFAULT_PRECISION),
        keys,
        HyperLogLog::merge,
        HyperLogLog::estimate,
        null);
    calls.time(
        "Count-Min, `total`",
        CountMinSpec.of(1e-4, 0.01),
        keys,
        CountMin::merge,
        CountMin::total,
        null);
    calls.time("top 100, `top`", TopKSpec.of(100), keys, TopK::merge, TopK::top, null);
    return calls.table.section("Merge and estimate, in the cache");
  }

  static String largeFilter(Lab lab) throws IOException {
    WholeSketchCalls calls = new WholeSketchCalls(lab);
    calls.bloom(lab.shrink(100_000_000), 0.3);
    return calls.table.section("Merge and estimate, beyond the cache");
  }

  private void bloom(long keys, @Nullable Double target) throws IOException {
    time(
        "Bloom, `approximateCount`",
        BloomSpec.of(keys, 0.01),
        keys,
        BloomFilter::merge,
        BloomFilter::approximateCount,
        target);
  }

  private <S extends Sketch> void time(
      String name,
      SketchSpec<S> spec,
      long keys,
      BiConsumer<S, S> merge,
      Consumer<S> estimate,
      @Nullable Double target)
      throws IOException {
    try (SketchStore store = lab.newStore()) {
      S earlier = fill(store.openOrCreate("earlier", spec), new Numbers(0, keys / 2));
      S source = fill(store.openOrCreate("source", spec), new Numbers(keys, keys / 2));
      List<String> sources = List.of("earlier", "source");
      double merging =
          lab.median(
              () -> {
                S sketch = store.openOrCreate("target", spec);
                merge.accept(sketch, earlier);
                double nanos = Lab.nanos(() -> merge.accept(sketch, source));
                store.delete("target");
                sketch.close();
                return nanos;
              });
      double intoNew =
          lab.median(
                  () -> {
                    double nanos = Lab.nanos(() -> store.merge("target", sources));
                    store.delete("target");
                    return nanos;
                  })
              / sources.size();
      double estimating = lab.median(() -> Lab.nanos(() -> estimate.accept(source)));
      double copying = copy(Math.toIntExact(spec.sizeInBytes()));
      table.add(
          name,
          number(spec.sizeInBytes() / 1e6),
          number(copying / 1e3),
          number(merging / 1e3),
          number(intoNew / 1e3),
          number(estimating / 1e3),
          lab.targets().judge(copying / merging, target),
          lab.targets().judge(copying / intoNew, target),
          lab.targets().judge(copying / estimating, target));
    }
  }

  private static <S extends Sketch> S fill(S sketch, Numbers keys) {
    if (sketch instanceof KeySetSketch set) {
      keys.addTo(set);
    } else {
      keys.countIn((FrequencySketch) sketch);
    }
    sketch.sync();
    return sketch;
  }

  private double copy(int bytes) {
    ByteBuffer from = ByteBuffer.allocateDirect(bytes);
    ByteBuffer to = ByteBuffer.allocateDirect(bytes);
    return lab.median(() -> Lab.nanos(() -> to.put(0, from, 0, bytes)));
  }
}
