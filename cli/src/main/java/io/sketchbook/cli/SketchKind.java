package io.sketchbook.cli;

import io.sketchbook.BloomSpec;
import io.sketchbook.SketchSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The kinds that {@code create} and {@code plan} know: the options of each, and its spec. */
enum SketchKind {
  BLOOM("--capacity --fpp --size --allow-overfill --seed") {
    @Override
    SketchSpec<?> spec(SpecOptions options) {
      if (options.size != null && options.filter.fpp != null) {
        throw new IllegalArgumentException("give --size or --fpp, since each decides the other");
      }
      BloomSpec spec =
          options.size == null
              ? BloomSpec.of(options.filter.capacity(), options.fpp())
              : BloomSpec.ofSize(options.size, options.filter.capacity());
      return (options.allowOverfill ? spec.allowingOverfill() : spec).withSeed(options.seed);
    }
  };

  private final String options;

  SketchKind(String options) {
    this.options = options;
  }

  abstract SketchSpec<?> spec(SpecOptions options);

  List<String> options() {
    return List.of(options.split(" "));
  }

  /** Says whether an option is for other kinds only. */
  boolean lacks(String option) {
    return !options().contains(option)
        && Arrays.stream(values()).anyMatch(kind -> kind.options().contains(option));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static final class Converter implements ITypeConverter<SketchKind> {
    @Override
    public SketchKind convert(String text) {
      for (SketchKind kind : values()) {
        if (kind.toString().equalsIgnoreCase(text)) {
          return kind;
        }
      }
      throw new TypeConversionException(
          "'" + text + "' is not one of " + Arrays.toString(values()));
    }
  }
}
