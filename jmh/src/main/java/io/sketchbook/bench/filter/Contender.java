package io.sketchbook.bench.filter;

import static io.sketchbook.bench.filter.Filter.FPP;

import io.sketchbook.BloomSpec;
import io.sketchbook.CountingBloomSpec;
import io.sketchbook.ExpiringBloomSpec;
import io.sketchbook.ScalableBloomSpec;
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
    return this != DATASKETCHES || Runtime.version().feature() >= 25;
  }

  /** Opens the filter in this directory, or makes one that is to hold this many keys. */
  Filter open(Path directory, long capacity) throws IOException {
    return switch (this) {
      case BLOOM -> new SketchbookFilter(directory, BloomSpec.of(capacity, FPP));
      case SCALABLE -> new SketchbookFilter(directory, ScalableBloomSpec.of(capacity, FPP));
      case GROWN -> new SketchbookFilter(directory, ScalableBloomSpec.of(capacity / 100, FPP));
      case COUNTING -> new SketchbookFilter(directory, CountingBloomSpec.of(capacity, FPP));
      case EXPIRING ->
          new SketchbookFilter(
              directory, ExpiringBloomSpec.of(capacity, FPP, SketchbookFilter.WINDOW));
      case GUAVA -> new GuavaFilter(directory, capacity);
      case DATASKETCHES -> openDataSketches(directory, capacity);
      case SPARK -> new SparkFilter(directory, capacity);
      case FASTFILTER -> new FastFilter(directory, capacity);
      case COMMONS_COUNTING -> new CommonsCountingFilter(directory, capacity);
    };
  }

  /** By name, since only a build on Java 25 or later has the class. */
  private static Filter openDataSketches(Path directory, long capacity) throws IOException {
    try {
      return Class.forName("io.sketchbook.bench.filter.DataSketchesFilter")
          .asSubclass(Filter.class)
          .getDeclaredConstructor(Path.class, long.class)
          .newInstance(directory, capacity);
    } catch (ReflectiveOperationException e) {
      throw new IOException("cannot open DataSketches' filter in " + directory, e);
    }
  }
}
