package io.sketchbook.cli.option;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses numbers as people type them. The library checks their ranges. */
public final class Quantities {
  // Separators must mark thousands, so that 1,5M and 0,001 are refused and not misread.
  private static final Pattern QUANTITY =
      Pattern.compile(
          "([-+]?(?:[1-9]\\d{0,2}(?:[,_]\\d{3})+|\\d+|(?=\\.))(?:\\.\\d+)?(?:e[-+]?\\d{1,3})?)"
              + " ?([a-z%]*)");

  // In much of the world, 100.000 is a hundred thousand.
  private static final Pattern POINT_OR_SEPARATOR = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
  private static final Pattern BITS_OR_BYTES = Pattern.compile(".*\\d ?[KMGT]i?b");
  private static final Pattern BILLIONS_OR_BYTES = Pattern.compile("\\d{1,2}(\\.\\d+)? ?[Bb]");
  private static final Pattern MONTHS_OR_MINUTES = Pattern.compile(".*\\d ?M");

  private Quantities() {}

  public static final class Count implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      refuse(text, POINT_OR_SEPARATOR, "write thousands as in 100,000 or 100k");
      Map<String, Double> units =
          Map.of("", 1.0, "k", 1e3, "m", 1e6, "g", 1e9, "b", 1e9, "t", 1e12);
      return parse(text, units, BigDecimal::longValueExact, "a count, such as 5000, 100M or 1e8");
    }
  }

  public static final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      refuse(text, POINT_OR_SEPARATOR, "write thousands as in 100,000 or 100kB");
      refuse(text, BITS_OR_BYTES, "b may mean bits, so write bytes as in 500MB or 2GiB");
      refuse(text, BILLIONS_OR_BYTES, "write billions of bytes as in 2GB");
      Map<String, Double> units = new HashMap<>(Map.of("", 1.0, "b", 1.0));
      for (int power = 1; power <= 4; power++) {
        String prefix = "kmgt".substring(power - 1, power);
        units.put(prefix, Math.pow(1000, power));
        units.put(prefix + "b", Math.pow(1000, power));
        units.put(prefix + "ib", Math.pow(1024, power));
      }
      return parse(
          text,
          units,
          bytes -> bytes.toBigInteger().longValueExact(),
          "a size, such as 500MB or 2GiB");
    }
  }

  /** A size, or {@code none}, which the library spells {@link Long#MAX_VALUE}. */
  public static final class ByteLimit implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return text.equalsIgnoreCase("none") ? Long.MAX_VALUE : new Bytes().convert(text);
    }
  }

  public static final class Rate implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      Map<String, Double> units = Map.of("", 1.0, "%", 0.01);
      return parse(text, units, BigDecimal::doubleValue, "a rate, such as 0.01, 1% or 1e-9");
    }
  }

  public static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      refuse(text, MONTHS_OR_MINUTES, "write minutes as in 15m, and months in days, as in 30d");
      Map<String, Double> millis =
          Map.of("ms", 1.0, "s", 1e3, "m", 6e4, "min", 6e4, "h", 36e5, "d", 864e5, "w", 6048e5);
      return Duration.ofMillis(
          parse(
              text, millis, BigDecimal::longValueExact, "a duration, such as 90s, 15m, 24h or 7d"));
    }
  }

  private static void refuse(String text, Pattern ambiguous, String remedy) {
    if (ambiguous.matcher(text).matches()) {
      throw new TypeConversionException("'" + text + "' is ambiguous; " + remedy);
    }
  }

  private static <T> T parse(
      String text, Map<String, Double> units, Function<BigDecimal, T> convert, String expected) {
    Matcher quantity = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Double unit = quantity.matches() ? units.get(quantity.group(2)) : null;
    if (unit != null) {
      try {
        BigDecimal number = new BigDecimal(quantity.group(1).replaceAll("[,_]", ""));
        return convert.apply(number.multiply(BigDecimal.valueOf(unit)));
      } catch (ArithmeticException | NumberFormatException ignored) {
        // A fraction of a whole thing, or beyond a long: refused like any other misfit.
      }
    }
    throw new TypeConversionException("'" + text + "' is not " + expected);
  }
}
