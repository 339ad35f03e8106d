package io.sketchbook.bench.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.sketchbook.format.KeyHash;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Endless series of texts. All but {@link #REPEATS} and {@link #ZIPF} have no text twice. */
public enum Input {
  URLS("URLs"),
  WORDS("dictionary words"),
  PATHS("file paths"),
  UUIDS("UUIDs"),
  KOREAN("Korean phrases"),
  LARGE("2 KB texts"),
  REPEATS("URLs, 15 in 16 repeated"),
  ZIPF("Zipf(1.1) URLs");

  private static final Path DICTIONARY = Path.of("/usr/share/dict/words");
  private static final File TREE = new File("/usr/share");
  private static final int ZIPF_RANKS = 1_000_000;
  private static final String PADDING = "0123456789abcdef".repeat(124);
  private static final List<String> KOREAN_WORDS =
      List.of(
          "서울", "날씨", "오늘", "도서관", "김치찌개", "예약", "지하철", "시간표", "대학교", "가을", "여행", "추천", "홍길동", "바다",
          "가까운", "우체국");
  private static final Supplier<List<String>> DICTIONARY_WORDS = Suppliers.memoize(Input::words);
  private static final Supplier<List<String>> FILES = Suppliers.memoize(Input::files);

  final String title;

  Input(String title) {
    this.title = title;
  }

  /** Says whether this machine has what the input is read from. */
  public boolean isAvailable() {
    return switch (this) {
      case WORDS -> Files.isReadable(DICTIONARY);
      case PATHS -> TREE.canRead();
      default -> true;
    };
  }

  /** Says whether the keys come from files, and so may differ from one run to the next. */
  public boolean isFromThisMachine() {
    return this == WORDS || this == PATHS;
  }

  /** Returns a paragraph for each input that this machine lacks. */
  public static String missing() {
    return Stream.of(values())
        .filter(input -> !input.isAvailable())
        .map(
            input ->
                "\nTrials with "
                    + input.title
                    + " were skipped, since "
                    + (input == WORDS ? DICTIONARY : TREE)
                    + " cannot be read.\n")
        .collect(Collectors.joining());
  }

  public String text(long index) {
    return switch (this) {
      case URLS -> Keys.url(index);
      case WORDS -> phrase(DICTIONARY_WORDS.get(), index);
      case PATHS -> numbered(FILES.get(), index);
      case UUIDS -> new UUID(KeyHash.of(index), KeyHash.of(~index)).toString();
      case KOREAN -> phrase(KOREAN_WORDS, index);
      case LARGE -> Keys.url(index) + PADDING;
      case REPEATS -> Keys.url(uniform(index) < 1.0 / 16 ? index : KeyHash.of(index) & 1023);
      case ZIPF -> Keys.url(zipfRank(uniform(index)));
    };
  }

  /** Spells the index with words for digits: first each word alone, then pairs, and so on. */
  private static String phrase(List<String> words, long index) {
    StringJoiner phrase = new StringJoiner(" ");
    long rest = index;
    do {
      phrase.add(words.get((int) (rest % words.size())));
      rest /= words.size();
    } while (rest > 0);
    return phrase.toString();
  }

  private static String numbered(List<String> paths, long index) {
    return paths.get((int) (index % paths.size())) + "." + index / paths.size();
  }

  /** Inverts the integral of x^-1.1, which is near enough to the sum for timing. */
  private static long zipfRank(double uniform) {
    return (long) Math.pow(1 - uniform * (1 - Math.pow(ZIPF_RANKS, -0.1)), -10);
  }

  private static double uniform(long index) {
    return (KeyHash.of(index) >>> 11) * 0x1p-53;
  }

  private static List<String> words() {
    try {
      return Files.readAllLines(DICTIONARY, UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the word list " + DICTIONARY, e);
    }
  }

  private static List<String> files() {
    return Streams.stream(com.google.common.io.Files.fileTraverser().depthFirstPreOrder(TREE))
        .limit(20_000)
        .map(File::getPath)
        .sorted()
        .toList();
  }
}
