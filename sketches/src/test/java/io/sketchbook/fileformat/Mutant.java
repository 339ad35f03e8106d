package io.sketchbook.fileformat;

import static io.sketchbook.fileformat.ReferenceReader.HEADER;
import static io.sketchbook.fileformat.ReferenceReader.xxh3;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.support.Golden;
import io.sketchbook.support.Specimen;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A golden file, or its snapshot, damaged by a recipe. Any bytes are a recipe: the first picks the
 * file, the second holds the flags below, and each 11 more are an edit: what, where and a value.
 */
final class Mutant {
  static final int EDIT_BYTES = 11;

  private static final int AS_SNAPSHOT = 1;
  private static final int FIT_LENGTH = 2;

  /** Checks are repaired if either bit is set, since few edits get past them otherwise. */
  private static final int REPAIR = 4 | 8;

  private static final int EDIT_SNAPSHOT = 16 | 32;
  private static final int MAX_LENGTH = 1 << 20;
  private static final long[] EDGES =
      LongStream.concat(
              LongStream.of(
                  0,
                  1,
                  2,
                  3,
                  4,
                  5,
                  8,
                  16,
                  24,
                  32,
                  33,
                  64,
                  1 << 20,
                  1 << 22,
                  1 << 23,
                  Integer.MAX_VALUE,
                  1L << 32,
                  1L << 44,
                  Long.MAX_VALUE,
                  Long.MIN_VALUE,
                  -1),
              Stream.of(1e-300, 1e-19, 1e-17, 0.5, 1 - 1e-16, 1.0, 1e5, 1e300, Double.NaN)
                  .mapToLong(Double::doubleToLongBits))
          .toArray();

  /** A set's size hint, slots, first tick, successor, three clock words and builder. */
  private static final int[] SET_WORDS = {32, 80, 88, 192, 256, 264, 272, 320};

  private static final List<Specimen> SPECIMENS = List.of(Specimen.values());
  private static final List<byte[]> ORIGINALS = SPECIMENS.stream().map(Golden::bytes).toList();

  /** The offsets of a keyed HyperLogLog's words that lead to, and through, some of its groups. */
  private static final int[] GROUP_LINKS = groupLinks();

  final Specimen specimen;
  private final int flags;

  /** Where a file that grows has its first descriptor; else the last 64 bytes, a ring's nodes. */
  private final int inner;

  private byte[] bytes;

  Mutant(byte[] recipe) {
    ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(recipe, Math.max(2, recipe.length)));
    int pick = Math.floorMod(in.get(), ORIGINALS.size());
    specimen = SPECIMENS.get(pick);
    flags = in.get();
    bytes = ORIGINALS.get(pick).clone();
    inner = (int) Math.min(new ReferenceReader(bytes).length(), bytes.length - 64L);
    boolean editSnapshot = isSnapshot() && (flags & EDIT_SNAPSHOT) == EDIT_SNAPSHOT;
    if (!editSnapshot) {
      editAll(in, 20);
      repairFile();
    }
    if (isSnapshot()) {
      ByteBuffer snapshot = ByteBuffer.allocate(32 + bytes.length + 8).order(LITTLE_ENDIAN);
      snapshot.put("SKETCHSN".getBytes(US_ASCII)).putLong(1).putLong(bytes.length).putLong(0);
      bytes = snapshot.put(bytes).array();
      sealSnapshot();
    }
    if (editSnapshot) {
      editAll(in, 4);
      if ((flags & REPAIR) != 0) {
        sealSnapshot();
      }
    }
  }

  /** Returns the recipe that gives one of a set's own words a value, and repairs the checks. */
  static byte[] recipeForSetWord(Specimen specimen, int offset, long value) {
    return ByteBuffer.allocate(2 + EDIT_BYTES)
        .put(new byte[] {(byte) SPECIMENS.indexOf(specimen), REPAIR, 5 << 2 | 2})
        .putChar((char) Arrays.binarySearch(SET_WORDS, offset))
        .putLong(value)
        .array();
  }

  /** Returns the recipe that flips a bit in one of the links of a keyed HyperLogLog. */
  static byte[] recipeForLink(int link, int bit, boolean asSnapshot) {
    return ByteBuffer.allocate(2 + EDIT_BYTES)
        .put((byte) SPECIMENS.indexOf(Specimen.KEYED_HLL))
        .put((byte) (asSnapshot ? AS_SNAPSHOT : 0))
        .put((byte) (64 | 4 << 2 | 3))
        .putChar((char) link)
        .putLong(bit)
        .array();
  }

  private static int[] groupLinks() {
    ReferenceGroups reader = new ReferenceGroups(Golden.bytes(Specimen.KEYED_HLL));
    List<Long> offsets = new ArrayList<>();
    for (int n = 0; n < Golden.KEYS; n = 2 * n + 1) {
      for (String group : List.of(Specimen.sharedGroup(n), Specimen.key(n))) {
        byte[] name = group.getBytes(UTF_8);
        ReferenceGroups.Search search = reader.search(name).orElseThrow();
        offsets.add(search.entry());
        offsets.add(search.entry() & -64); // The fork of its node.
        List<Long> links = reader.group(name).links();
        offsets.addAll(links);
        links.stream().skip(1).limit(1).forEach(firstBlock -> offsets.add(firstBlock - 8));
      }
    }
    return offsets.stream().mapToInt(Long::intValue).toArray();
  }

  boolean isSnapshot() {
    return (flags & AS_SNAPSHOT) != 0;
  }

  byte[] bytes() {
    return bytes;
  }

  private void editAll(ByteBuffer in, int headerWords) {
    while (in.remaining() >= EDIT_BYTES) {
      edit(in.get() & 0xFF, in.getChar(), in.getLong(), headerWords);
    }
  }

  private void edit(int what, int where, long value, int headerWords) {
    int offset =
        switch (what & 3) {
          case 0 -> 8 * (where % headerWords);
          case 1 -> 8 * (headerWords > 4 ? 4 + where % 6 : 2); // The sizes and the rate.
          case 2 ->
              specimen.isFingerprintSet() || specimen.name().startsWith("SLIDING")
                  ? SET_WORDS[where % SET_WORDS.length]
                  : inner + 8 * (where % 8);
          default ->
              specimen == Specimen.KEYED_HLL && what >= 64
                  ? GROUP_LINKS[where % GROUP_LINKS.length]
                  : 8 * (where % (bytes.length / 8 + 1));
        };
    switch (what >> 2 & 7) {
      case 0, 1, 2 -> change(offset, word -> EDGES[Math.floorMod(value, EDGES.length)]);
      case 3 -> change(offset, word -> word + value % 4);
      case 4 -> change(offset, word -> word ^ 1L << value);
      case 5 -> change(offset, word -> value);
      case 6 ->
          Arrays.fill(
              bytes,
              Math.min(Math.max(offset, HEADER), bytes.length),
              bytes.length,
              (byte) (value < 0 ? -1 : value));
      default ->
          bytes =
              Arrays.copyOf(bytes, value < 0 ? offset + (where & 7) : bytes.length + (where & 63));
    }
  }

  private void repairFile() {
    if ((flags & REPAIR) == 0 || bytes.length < HEADER) {
      return;
    }
    long length = new ReferenceReader(bytes).length();
    boolean grows = specimen == Specimen.SCALABLE_BLOOM || specimen == Specimen.KEYED_HLL;
    if ((flags & FIT_LENGTH) != 0 && !grows && length >= HEADER && length <= MAX_LENGTH) {
      bytes = Arrays.copyOf(bytes, (int) length);
    }
    if (grows) {
      change(inner + 56, word -> xxh3(bytes, inner, inner + 56));
    } else if (specimen == Specimen.RING) {
      change(64, word -> xxh3(bytes, HEADER, bytes.length));
    }
    change(120, word -> xxh3(bytes, 0, 120));
    IntStream.of(128, 136, 144).forEach(offset -> change(offset, ReferenceReader::checked));
    for (int offset : new int[] {152, 192}) {
      change(offset, word -> word == 0 ? 0 : ReferenceReader.checked(word | 0x101));
    }
  }

  private void sealSnapshot() {
    if (bytes.length >= 40) {
      change(24, word -> xxh3(bytes, 0, 24));
      change(bytes.length - 8, word -> xxh3(bytes, 32, bytes.length - 8));
    }
  }

  private void change(int offset, LongUnaryOperator edit) {
    if (offset + 8 <= bytes.length) {
      ByteBuffer words = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
      words.putLong(offset, edit.applyAsLong(words.getLong(offset)));
    }
  }
}
