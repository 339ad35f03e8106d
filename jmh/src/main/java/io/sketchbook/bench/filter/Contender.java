package io.sketchbook.bench.filter;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.ScalableBloomSpec;
import io.sketchbook.bench.harness.DataSketches;
import java.io.IOException;
import java.nio.file.Path;

/** The filters that can be timed. */
public enum Contender {
  BLOOM("Sketchbook Bloom", false),
  SCALABLE("Sketchbook scalable", false),
  GROWN("Sketchbook scalable, grown", false),
  COUNTING("Sketchbook counting", false),
  EXPIRING("Sketchbook expiring", false),
  GUAVA("Guava", true),
  DATASKETCHES("DataSketches, mapped", true),
  SPARK("Spark", true),
  FASTFILTER("FastFilter", true),
  COMMONS_COUNTING("Commons Collections", true);

  final String title;
  final boolean isPeer;

  Contender(String title, boolean isPeer) {
    this.title = title;
    this.isPeer = isPeer;
  }

  boolean isAvailable() {
    return this != DATASKETCHES || DataSketches.IS_AVAILABLE;
  }

  /** Opens the filter in this directory, or makes one that is to hold this many keys. */
  Filter open(Path directory, long capacity, double fpp) throws IOException {
    if (isPeer && this != GUAVA && fpp != Filter.FPP) {
      throw new IllegalArgumentException(title + " is set up for a rate of 1% only, not " + fpp);
    }
    return switch (this) {
      case BLOOM -> new SketchbookFilter(directory, BloomSpec.of(capacity, fpp));
      case SCALABLE -> new SketchbookFilter(directory, ScalableBloomSpec.of(capacity, fpp));
      case GROWN -> new SketchbookFilter(directory, ScalableBloomSpec.of(capacity / 100, fpp));
      case COUNTING -> new SketchbookFilter(directory, CountingBloomSpec.of(capacity, fpp));
      case EXPIRING ->
          new SketchbookFilter(
              directory, ExpiringBloomSpec.of(capacity, fpp, SketchbookFilter.WINDOW));
      case GUAVA -> new GuavaFilter(directory, capacity, fpp);
      case DATASKETCHES ->
          DataSketches.adapter(Filter.class, "DataSketchesFilter", directory, capacity);
      case SPARK -> new SparkFilter(directory, capacity);
      case FASTFILTER -> new FastFilter(directory, capacity);
      case COMMONS_COUNTING -> new CommonsCountingFilter(directory, capacity);
    };
  }
}
