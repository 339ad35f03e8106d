package io.sketchbook.cli;

import io.sketchbook.FilterLoad;
import io.sketchbook.FilterSpec;
import io.sketchbook.KeyForm;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchSpec;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** What {@code plan}, {@code info} and {@code list} tell, in order, for each family of sketch. */
final class Facts {
  /** A value for programs, and the same for people. */
  record Fact(String key, Object value, String text) {}

  private final Map<String, Fact> facts = new LinkedHashMap<>();

  private Facts() {}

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
    facts.put("keyForms", sketch.keyForms().stream().map(Facts::label).toList());
    facts.put("mayHaveLostAdds", sketch.mayHaveLostAdds());
    return facts;
  }

  Collection<Fact> all() {
    return facts.values();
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
    }
  }

  private void describe(FilterLoad load) {
    put("headroom", load.headroom());
    put("estimatedKeys", load.approximateCount());
    put("fill", load.fill(), Display.percent(load.fill()));
    put("presentFpp", load.expectedFpp());
  }

  private void put(String key, Object value) {
    put(key, value, Display.value(value));
  }

  private void put(String key, Object value, String text) {
    facts.put(key, new Fact(key, value, text));
  }

  private static String label(KeyForm form) {
    return form == KeyForm.BYTES ? "text" : form.name().toLowerCase(Locale.ROOT);
  }
}
