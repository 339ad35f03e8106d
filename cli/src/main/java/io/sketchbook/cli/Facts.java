package io.sketchbook.cli;

import io.sketchbook.Bounds;
import io.sketchbook.FilterLoad;
import io.sketchbook.FilterSpec;
import io.sketchbook.FrequencySketch;
import io.sketchbook.FrequencySpec;
import io.sketchbook.HashRingSpec;
import io.sketchbook.HyperLogLog;
import io.sketchbook.HyperLogLogSpec;
import io.sketchbook.KeyForm;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The named values of a report, in order, and which those are for each family of sketch. */
final class Facts {
  /** A value for programs, and the same for people. */
  record Fact(String key, Object value, String text) {}

  /** A value that people see as a table. Its rows have the same keys. */
  record Table(List<Facts> rows) {}

  private final Map<String, Fact> facts = new LinkedHashMap<>();

  static Facts of(SketchSpec<?> spec) {
    Facts facts = new Facts();
    facts.describe(spec, spec.sizeInBytes());
    return facts;
  }

  static Facts of(Sketch sketch) {
    Facts facts = new Facts();
    facts.put("name", sketch.name());
    facts.describe(sketch.spec(), sketch.sizeInBytes());
    if (sketch instanceof MembershipFilter filter) {
      facts.describe(filter.load());
    }
    if (sketch instanceof ScalableBloomFilter scalable) {
      facts.put("stages", scalable.stages());
    }
    if (sketch instanceof HyperLogLog counter) {
      Bounds bounds = counter.bounds();
      facts.put("estimatedKeys", bounds.estimate());
      facts.put("lowerBound", bounds.lower());
      facts.put("upperBound", bounds.upper());
    }
    if (sketch instanceof FrequencySketch counts) {
      long total = counts.total();
      facts.put("total", total);
      facts.put("maxOvercount", (long) (counts.spec().epsilon() * total));
    }
    facts.put("keyForms", sketch.keyForms().stream().map(Facts::label).toList());
    facts.put("mayHaveLostAdds", sketch.mayHaveLostAdds());
    return facts;
  }

  Collection<Fact> all() {
    return facts.values();
  }

  Optional<Object> value(String key) {
    return Optional.ofNullable(facts.get(key)).map(Fact::value);
  }

  String text(String key) {
    Fact fact = facts.get(key);
    return fact == null ? "-" : fact.text();
  }

  private void describe(SketchSpec<?> spec, long bytes) {
    put("kind", spec.kind());
    spec.parameters().forEach(this::put);
    put("size", bytes, Display.bytes(bytes));
    if (spec instanceof FilterSpec<?> filter) {
      put("predictedFpp", filter.predictedFpp());
      put("bitsPerKey", filter.bitsPerKey());
      put("probesPerKey", filter.probesPerKey());
      put("cacheLinesPerKey", filter.linesPerKey());
      put("classicalBits", filter.classicalBits());
      put("classicalBitsPerKey", (double) filter.classicalBits() / filter.capacity());
      put("classicalProbes", filter.classicalProbes());
      put("keyLimit", filter.keyLimit());
      put("headroom", filter.keyLimit());
    } else if (spec instanceof HyperLogLogSpec counter) {
      put(
          "standardError",
          counter.standardError(),
          Display.value(100 * counter.standardError()) + "%");
    } else if (spec instanceof FrequencySpec<?> counts) {
      put("epsilon", counts.epsilon());
      put("delta", counts.delta());
    } else if (spec instanceof HashRingSpec ring) {
      put("nodeCount", ring.weights().size());
      putTable("nodes", RingReport.nodes(ring));
    }
  }

  private void describe(FilterLoad load) {
    put("headroom", load.headroom());
    put("estimatedKeys", load.approximateCount());
    putShare("fill", load.fill());
    put("presentFpp", load.expectedFpp());
  }

  Facts put(String key, Object value) {
    return put(key, value, Display.value(value));
  }

  Facts put(String key, Object value, String text) {
    facts.put(key, new Fact(key, value, text));
    return this;
  }

  Facts putShare(String key, double share) {
    return put(key, share, Display.percent(share));
  }

  Facts putTable(String key, List<Facts> rows) {
    return put(key, new Table(rows), "");
  }

  private static String label(KeyForm form) {
    return form == KeyForm.BYTES ? "text" : form.name().toLowerCase(Locale.ROOT);
  }
}
