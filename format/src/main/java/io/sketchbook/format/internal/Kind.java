package io.sketchbook.format.internal;

import io.sketchbook.format.SketchFormatException;
import java.util.function.Function;

/** The kinds of sketch, with the numbers that stand for them in a header. */
public enum Kind {
  BLOOM(1, "bloom", BloomLayout::read),
  SCALABLE_BLOOM(2, "scalable-bloom", ScalableLayout::read),
  COUNTING_BLOOM(3, "counting-bloom", CountingLayout::read),
  EXPIRING_BLOOM(4, "expiring-bloom", ExpiringLayout::read),
  HYPER_LOG_LOG(5, "hll", HyperLogLogLayout::read),
  COUNT_MIN(6, "count-min", CountMinLayout::read),
  TOP_K(7, "top-k", TopKLayout::read),
  RING(8, "ring", RingLayout::read),
  FINGERPRINT_SET(9, "fingerprint-set", FingerprintLayout::read),
  KEYED_HYPER_LOG_LOG(10, "keyed-hll", KeyedHyperLogLogLayout::read),
  SLIDING_HYPER_LOG_LOG(11, "sliding-hll", SlidingHyperLogLogLayout::read),
  SLIDING_COUNT_MIN(12, "sliding-count-min", SlidingCountMinLayout::read),
  SLIDING_TOP_K(13, "sliding-top-k", SlidingTopKLayout::read);

  private final int code;
  private final String label;

  @SuppressWarnings("ImmutableEnumChecker") // Only references to static methods.
  private final Function<Fields, Layout> reader;

  Kind(int code, String label, Function<Fields, Layout> reader) {
    this.code = code;
    this.label = label;
    this.reader = reader;
  }

  public String label() {
    return label;
  }

  int code() {
    return code;
  }

  static Layout read(int code, Fields fields, Object file) {
    for (Kind kind : values()) {
      if (kind.code == code) {
        return kind.reader.apply(fields);
      }
    }
    throw SketchFormatException.fromLaterRelease(
        file, "has kind " + code + ", which this release lacks");
  }
}
