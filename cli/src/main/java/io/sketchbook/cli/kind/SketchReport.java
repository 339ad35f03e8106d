package io.sketchbook.cli.kind;

import io.sketchbook.BlockedBloomSpec;
import io.sketchbook.FilterLoad;
import io.sketchbook.FilterSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.FrequencySpec;
import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.MembershipFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import io.sketchbook.SlidingHyperLogLog;
import io.sketchbook.SlidingHyperLogLogSpec;
import io.sketchbook.cli.report.Report;

/**
 * What {@code plan}, {@code info}, {@code list} and {@code watch} show: the fields of every sketch,
 * then those of its family, then those that its {@link SketchKind} adds. A family is a type that
 * the library's kinds extend, so a new kind needs no change here.
 */
public final class SketchReport {
  private SketchReport() {}

  /** Describes a sketch that does not exist yet. */
  public static Report of(SketchSpec<?> spec) {
    Report report = new Report();
    describe(spec, spec.sizeInBytes(), report);
    return report;
  }

  /** Describes a sketch and what it holds now. */
  public static Report of(Sketch sketch) {
    SketchSpec<?> spec = sketch.spec();
    Report report = new Report().put("name", sketch.name());
    describe(spec, sketch.sizeInBytes(), report);
    describeFamily(sketch, report);
    SketchKind.named(spec.kind()).ifPresent(kind -> kind.describe(sketch, report));
    ReportFields.putForms(report, "keyForms", sketch.keyForms());
    return report.put("mayHaveLostAdds", sketch.mayHaveLostAdds());
  }

  /** Describes a sketch, with the fields for which all of it must be read. */
  public static Report inFull(Sketch sketch) {
    Report report = of(sketch);
    SketchKind.named(sketch.spec().kind()).ifPresent(kind -> kind.survey(sketch, report));
    return report;
  }

  private static void describe(SketchSpec<?> spec, long bytes, Report report) {
    report.put("kind", spec.kind());
    spec.parameters().forEach(report::put);
    report.putBytes("size", bytes);
    describeFamily(spec, report);
    SketchKind.named(spec.kind()).ifPresent(kind -> kind.describe(spec, report));
  }

  private static void describeFamily(SketchSpec<?> spec, Report report) {
    if (spec instanceof FilterSpec<?> filter) {
      report.put("predictedFpp", filter.predictedFpp()).put("bitsPerKey", filter.bitsPerKey());
    }
    if (spec instanceof BlockedBloomSpec<?> filter) {
      report
          .put("probesPerKey", filter.probesPerKey())
          .put("cacheLinesPerKey", filter.linesPerKey())
          .put("classicalBits", filter.classicalBits())
          .put("classicalBitsPerKey", (double) filter.classicalBits() / filter.capacity())
          .put("classicalProbes", filter.classicalProbes())
          .put("keyLimit", filter.keyLimit())
          .put("headroom", filter.keyLimit());
    } else if (spec instanceof HyperLogLogSpec counter) {
      ReportFields.putStandardError(report, counter.standardError());
    } else if (spec instanceof SlidingHyperLogLogSpec counter) {
      describeFamily(counter.plain(), report);
    } else if (spec instanceof FrequencySpec<?> counts) {
      report.put("epsilon", counts.epsilon()).put("delta", counts.delta());
    }
  }

  private static void describeFamily(Sketch sketch, Report report) {
    if (sketch instanceof MembershipFilter filter) {
      FilterLoad load = filter.load();
      report
          .put("headroom", load.headroom())
          .put("estimatedKeys", load.approximateCount())
          .putShare("fill", load.fill())
          .put("presentFpp", load.expectedFpp());
    } else if (sketch instanceof HyperLogLog counter) {
      ReportFields.putEstimate(report, counter.bounds());
    } else if (sketch instanceof SlidingHyperLogLog counter) {
      ReportFields.putEstimate(report, counter.bounds());
    } else if (sketch instanceof FrequencySketch counts) {
      long total = counts.total();
      report.put("total", total).put("maxOvercount", (long) (counts.spec().epsilon() * total));
    }
  }
}
