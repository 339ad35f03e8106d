package io.sketchbook.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The size of a terminal, in characters. */
public record Terminal(int rows, int columns) {
  public static final String HOME = "\033[H";
  public static final String ERASE_REST_OF_LINE = "\033[K";
  public static final String ERASE_REST_OF_SCREEN = "\033[J";

  private static final Pattern SIZE = Pattern.compile("([1-9]\\d*) ([1-9]\\d*)\\s*");
  private static final String[] EIGHTHS = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};

  public enum Stream {
    IN,
    OUT,
    ERR
  }

  /**
   * Returns the terminal behind a stream, if any. This asks stty, since Java can tell only whether
   * input and output are both terminals.
   */
  static Optional<Terminal> behind(Stream stream) {
    ProcessBuilder stty =
        switch (stream) {
          case IN -> shell("stty size 2>/dev/null").redirectInput(Redirect.INHERIT);
          case OUT -> shell("stty size <&1 >&2 2>/dev/null").redirectOutput(Redirect.INHERIT);
          case ERR -> shell("stty size <&2 2>/dev/null").redirectError(Redirect.INHERIT);
        };
    try {
      Process process = stty.start();
      try (InputStream answer =
          stream == Stream.OUT ? process.getErrorStream() : process.getInputStream()) {
        return parse(new String(answer.readAllBytes(), UTF_8));
      }
    } catch (IOException noShell) {
      return Optional.empty();
    }
  }

  /** Returns the rows that a live report may fill. The last one is left for the cursor. */
  public int usableRows() {
    return Math.max(2, rows - 1);
  }

  /** Returns text that draws lines over those on the screen, without flicker. */
  public static String redrawn(List<String> lines) {
    String text = lines.stream().map(line -> ERASE_REST_OF_LINE + line + "\n").collect(joining());
    return unwrapped(HOME + text + ERASE_REST_OF_SCREEN);
  }

  /** Has the terminal cut long lines, since only it knows how wide their characters are. */
  public static String unwrapped(String text) {
    return "\033[?7l" + text + "\033[?7h";
  }

  /** Returns a bar that fills a share of exactly {@code width} characters. */
  public static String bar(double share, int width) {
    int eighths = (int) Math.round(Math.min(1, share) * width * 8);
    String bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
    return bar + " ".repeat(width - bar.length());
  }

  private static ProcessBuilder shell(String command) {
    return new ProcessBuilder("sh", "-c", command);
  }

  /** A terminal that was never told its size answers with zeros. */
  private static Optional<Terminal> parse(String answer) {
    Matcher size = SIZE.matcher(answer);
    if (size.matches()) {
      return Optional.of(
          new Terminal(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2))));
    }
    return answer.isEmpty() ? Optional.empty() : Optional.of(new Terminal(24, 80));
  }
}
