package io.sketchbook.fileformat;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Reads a sketch by docs/format.md alone. It shares nothing with the library but XXH3. */
public final class ReferenceReader {
  static final int HEADER = 256;
  static final long VALUE = (1L << 56) - 1;

  private static final long G = 0x9E3779B97F4A7C15L;
  private static final int CLAIMS = 4096;
  private static final Map<List<Long>, long[]> PATTERNS = new HashMap<>();

  private final LongUnaryOperator words;

  /** Takes the word at each offset of a file. */
  public ReferenceReader(LongUnaryOperator words) {
    this.words = words;
  }

  public ReferenceReader(byte[] file) {
    this(offset -> ByteBuffer.wrap(file).order(LITTLE_ENDIAN).getLong((int) offset));
  }

  public static long xxh3(byte[] bytes, int from, int to) {
    return Hashing.xxh3_64().hashBytesToLong(bytes, from, to - from);
  }

  public static long checked(long word) {
    long top = 0xA5;
    for (int shift = 0; shift < 56; shift += 8) {
      top ^= word >>> shift;
    }
    return (word & VALUE) | top << 56;
  }

  public long word(long offset) {
    return words.applyAsLong(offset);
  }

  int kind() {
    return (int) (word(8) >>> 32);
  }

  long parameter(int index) {
    return word(32 + 8L * index);
  }

  /** Returns the length of the file; for one that grows, up to its first descriptor. */
  long length() {
    long table = 64 * parameter(3) * parameter(5);
    return switch (kind()) {
      case 1, 2 -> HEADER + CLAIMS * parameter(7) + table;
      case 3 -> HEADER + table;
      case 4 -> HEADER + CLAIMS + (parameter(8) + 2) * table;
      case 5 -> HEADER + (1L << parameter(0));
      case 6 -> counter(parameter(1), 0);
      case 7 -> buffer(firstSlot(), 8 * buckets());
      case 9 -> 4096 + 8 * parameter(6);
      case 10 -> 131_072;
      case 11, 12, 13 -> new ReferenceSlices(this).length();
      default -> HEADER + 8 * parameter(2) + parameter(3);
    };
  }

  /** Returns where each later stage or extent has its descriptor, then the end. */
  List<Long> stageBounds() {
    List<Long> bounds = new ArrayList<>(List.of(length()));
    for (int stage = 0; stage < (word(128) >> 16 & 255); stage++) {
      long at = bounds.get(stage);
      long length =
          kind() == 10 ? word(at) : CLAIMS * word(at + 32) + 64 * word(at) * word(at + 16);
      bounds.add(at + 64 + length);
    }
    return bounds;
  }

  public boolean mightContain(String key, Instant time) {
    long h = xxh3(key);
    if (kind() == 3) {
      return tableHolds(56, HEADER, 4, 0, h);
    } else if (kind() == 4) {
      return generationsHold(h, time.toEpochMilli());
    } else if (kind() == 9) {
      return new ReferenceSet(List.of(this)).holds(key, time);
    }
    boolean found = tableHolds(56, HEADER + CLAIMS * parameter(7), 1, 0, h);
    List<Long> bounds = stageBounds();
    for (int stage = 1; stage < bounds.size(); stage++) {
      long at = bounds.get(stage - 1);
      found |= tableHolds(at, at + 64 + CLAIMS * word(at + 32), 1, stage, h);
    }
    return found;
  }

  /** Returns the registers that a HyperLogLog of these parameters has after these keys. */
  byte[] registersAfter(List<String> keys) {
    int p = (int) parameter(0);
    long[] ranks = new long[1 << p];
    for (String key : keys) {
      long x = registerHash(key);
      int zeros = Math.min(Long.numberOfLeadingZeros(x << p), 64 - p);
      ranks[(int) (x >>> (64 - p))] |= 1L << (p - 1 + zeros);
    }
    byte[] registers = new byte[ranks.length];
    for (int i = 0; i < ranks.length; i++) {
      int u = 63 - Long.numberOfLeadingZeros(ranks[i]);
      registers[i] = (byte) (u < 0 ? 0 : 4L * u + (ranks[i] >>> (u - 2) & 3));
    }
    return registers;
  }

  long registerHash(String key) {
    return word(24) == 0 ? xxh3(key) : xxh3(xxh3(key) ^ salt(2, 0));
  }

  public long estimate(String key) {
    return LongStream.range(0, parameter(1))
        .map(row -> word(counter(row, below(remix(xxh3(key), salt(3, 0), row), parameter(0)))))
        .map(count -> count < 0 ? Long.MAX_VALUE : count)
        .min()
        .orElseThrow();
  }

  long total() {
    long summed = 512 + (parameter(2) == 1 ? 0 : parameter(0));
    return LongStream.range(0, summed).map(i -> word(HEADER + 8 * i)).sum();
  }

  /** Orders equal counts as Java orders text, which for the keys of tests is by their bytes. */
  List<String> top() {
    Set<String> candidates = new HashSet<>();
    for (long slot = 0; slot < 8 * buckets(); slot++) {
      candidate(firstSlot(), slot).ifPresent(candidates::add);
    }
    return candidates.stream()
        .sorted(Comparator.comparingLong(this::estimate).reversed().thenComparing(key -> key))
        .limit(parameter(3))
        .toList();
  }

  Map<String, Double> nodes() {
    Map<String, Double> nodes = new LinkedHashMap<>();
    for (long at = HEADER + 8 * parameter(2); at < length(); ) {
      nodes.put(text(at + 16, word(at + 8), 8), Double.longBitsToDouble(word(at)));
      at += 16 + (word(at + 8) + 7) / 8 * 8;
    }
    return nodes;
  }

  /** Returns the slots that a ring of these nodes has. */
  List<Long> slotsOfNodes() {
    List<Long> points = new ArrayList<>();
    int index = 0;
    for (Map.Entry<String, Double> node : nodes().entrySet()) {
      for (long i = 0; i < Math.max(1, Math.round(node.getValue() * parameter(0))); i++) {
        points.add(position(xxh3((xxh3(node.getKey()) ^ salt(5, 0)) + i)) + index);
      }
      index++;
    }
    points.sort(null);
    points.add(position(-1) + (points.get(0) & 0xFFFF));
    assertThat(parameter(1)).as("homes").isEqualTo(3L * points.size() / 2);
    List<Long> slots = new ArrayList<>();
    for (long point : points) {
      do {
        slots.add(point);
      } while (slots.size() <= home(point));
    }
    return slots;
  }

  List<String> nodesFor(String key, int replicas) {
    long position = position(remix(xxh3(key), salt(6, 0), 0));
    long slot = home(position);
    while (word(HEADER + 8 * slot) < position) {
      slot++;
    }
    List<String> names = List.copyOf(nodes().keySet());
    Set<String> chosen = new LinkedHashSet<>();
    for (; chosen.size() < replicas; slot = (slot + 1) % parameter(2)) {
      chosen.add(names.get((int) (word(HEADER + 8 * slot) & 0xFFFF)));
    }
    return List.copyOf(chosen);
  }

  private boolean generationsHold(long h, long millis) {
    long spans = parameter(8);
    long rotation = word(144) & VALUE;
    long d = Math.max(0, millis / ((parameter(7) + spans - 1) / spans) - (rotation >> 13));
    long history = d > spans ? 0 : (2 * (rotation >> 5 & 255) + 1) << d;
    long tableBytes = 64 * parameter(3) * parameter(5);
    return LongStream.range(0, Long.bitCount(history & ((2L << spans) - 1)))
        .map(age -> Math.floorMod((rotation & 15) - age, spans + 2))
        .anyMatch(table -> tableHolds(56, HEADER + CLAIMS + table * tableBytes, 1, 0, h));
  }

  /** The words L, b and P stand at {@code shape}. */
  private boolean tableHolds(long shape, long table, long w, int part, long h) {
    long[] patterns =
        PATTERNS.computeIfAbsent(List.of(w, word(shape + 8)), ReferenceReader::patterns);
    long lines = word(shape + 16);
    boolean found = true;
    for (long i = 0; i < word(shape); i++) {
      long probe = remix(h, salt(1, part), i);
      long line = table + 64 * (i * lines + below(probe, lines));
      long picks = probe * G;
      long first = Long.rotateLeft(patterns[(int) (picks >>> 54)], (int) (picks >>> 32 & (64 - w)));
      long second =
          Long.rotateLeft(patterns[(int) (picks >>> 44 & 1023)], (int) (picks >>> 38 & (64 - w)));
      found &= cellsAreNonzero(word(line + 8 * (picks >>> 28 & 3)), first, w);
      found &= cellsAreNonzero(word(line + 32 + 8 * (picks >>> 30 & 3)), second, w);
    }
    return found;
  }

  private static boolean cellsAreNonzero(long word, long mask, long w) {
    for (long rest = mask; rest != 0; rest &= rest - 1) {
      if ((word >>> Long.numberOfTrailingZeros(rest) & ((1L << w) - 1)) == 0) {
        return false;
      }
    }
    return true;
  }

  private static long[] patterns(List<Long> wAndB) {
    long[] patterns = new long[1024];
    long t = 0;
    for (int i = 0; i < patterns.length; i++) {
      while (Long.bitCount(patterns[i]) < wAndB.get(1)) {
        patterns[i] |= 1L << (xxh3(t++) & (64 - wAndB.get(0)));
      }
    }
    return patterns;
  }

  Optional<String> candidate(long table, long slot) {
    long entry = word(table + 8 * slot);
    long length = word(buffer(table, slot)) & ((1L << 48) - 1);
    if (length > parameter(4)
        || LongStream.rangeClosed(0, (length + 5) / 6)
            .anyMatch(i -> word(buffer(table, slot) + 8 * i) >>> 48 != (entry >> 1 & 0xFFFF))) {
      return Optional.empty();
    }
    return Optional.of(text(buffer(table, slot) + 8, length, 6))
        .filter(key -> (remix(xxh3(key), salt(4, 0), 1) >>> 32 | 1) == (entry >> 17 & 0xFFFFFFFFL));
  }

  private String text(long offset, long length, int bytesPerWord) {
    byte[] bytes = new byte[(int) length];
    for (int i = 0; i < length; i++) {
      bytes[i] = (byte) (word(offset + 8L * (i / bytesPerWord)) >>> (8 * (i % bytesPerWord)));
    }
    return new String(bytes, UTF_8);
  }

  private long counter(long row, long column) {
    return HEADER + 8 * (512 + row * parameter(0) + column);
  }

  long buckets() {
    return Math.max(parameter(3), 16);
  }

  private long firstSlot() {
    return (counter(parameter(1), 0) + 63) / 64 * 64;
  }

  long buffer(long table, long slot) {
    return table + 64 * buckets() + 8 * slot * (1 + (parameter(4) + 5) / 6);
  }

  private long home(long point) {
    return below((point & ~0xFFFF) << 1, parameter(1));
  }

  private static long position(long x) {
    return (x >>> 1) & ~0xFFFF;
  }

  long salt(long use, long part) {
    return xxh3(xxh3(word(24)) + (use << 32) + part);
  }

  static long remix(long h, long salt, long i) {
    return (h ^ (h >>> 32) ^ (salt + i * G)) * 0xD1342543DE82EF95L;
  }

  static long below(long x, long n) {
    return BigInteger.valueOf(x >>> 1).multiply(BigInteger.valueOf(n)).shiftRight(63).longValue();
  }

  static long xxh3(String key) {
    return Hashing.xxh3_64().hashBytesToLong(key.getBytes(UTF_8));
  }

  static long xxh3(long word) {
    return xxh3(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(word).array(), 0, 8);
  }
}
