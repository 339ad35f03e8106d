package io.sketchbook.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Help.Ansi;

/** Values as people read them, the same in every locale. */
public final class Display {
  private static final MathContext THREE_DIGITS = new MathContext(3);
  private static final String[] BYTE_UNITS = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069]");

  private Display() {}

  public static String value(Object value) {
    if (value instanceof Double number) {
      return rounded(BigDecimal.valueOf(number));
    } else if (value instanceof Number number) {
      return String.format(Locale.ROOT, "%,d", number.longValue());
    } else if (value instanceof Boolean yes) {
      return yes ? "yes" : "no";
    } else if (value instanceof Duration duration) {
      return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
    } else if (value instanceof Collection<?> items) {
      return items.isEmpty() ? "-" : items.stream().map(Display::value).collect(joining(", "));
    }
    return printable(value.toString());
  }

  public static String bytes(long bytes) {
    BigDecimal size = new BigDecimal(bytes, THREE_DIGITS);
    int unit = (size.precision() - size.scale() - 1) / 3;
    return rounded(size.movePointLeft(3 * unit)) + " " + BYTE_UNITS[unit];
  }

  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  /** Escapes what would break a line, or give orders to a terminal. */
  public static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0))));
  }

  /** Shows a key as text if it is UTF-8, and otherwise as ASCII with its other bytes escaped. */
  public static String printable(byte[] key) {
    if (isUtf8(key)) {
      return printable(new String(key, UTF_8));
    }
    StringBuilder text = new StringBuilder();
    for (byte b : key) {
      text.append(
          b >= ' ' && b <= '~' && b != '\\' ? Character.toString(b) : "\\x%02x".formatted(b));
    }
    return text.toString();
  }

  /**
   * Returns the columns that a text takes, two for a wide character. Its bars are blanked, so that
   * picocli finds no markup in it.
   */
  public static int width(String text) {
    return text.chars().allMatch(c -> c < 0x80)
        ? text.length()
        : Ansi.OFF.text(text.replace('|', ' ')).getCJKAdjustedLength()
            + (int) text.codePoints().filter(Display::isPictograph).count();
  }

  /** Terminals give these emoji two columns, but picocli counts one. */
  private static boolean isPictograph(int character) {
    return character >= 0x1f300 && character <= 0x1faff;
  }

  /** Returns a line that takes at most some columns, and ends in an ellipsis if it was cut. */
  public static String shortened(String line, int columns) {
    if (width(line) <= columns) {
      return line;
    }
    StringBuilder kept = new StringBuilder();
    int used = 0;
    for (int character : line.codePoints().toArray()) {
      used += width(Character.toString(character));
      if (used >= columns) {
        break;
      }
      kept.appendCodePoint(character);
    }
    return kept + "…";
  }

  /** Says whether decoding the bytes as UTF-8 loses nothing. */
  public static boolean isUtf8(byte[] bytes) {
    return Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8));
  }

  private static String rounded(BigDecimal number) {
    BigDecimal rounded = number.round(THREE_DIGITS).stripTrailingZeros();
    return rounded.scale() < 0 ? rounded.toPlainString() : rounded.toString().replace('E', 'e');
  }
}
