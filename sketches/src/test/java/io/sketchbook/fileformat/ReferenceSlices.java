package io.sketchbook.fileformat;

import static io.sketchbook.fileformat.ReferenceReader.below;
import static io.sketchbook.fileformat.ReferenceReader.remix;
import static io.sketchbook.fileformat.ReferenceReader.xxh3;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;

/** Reads the whole window of a sliding sketch by docs/format.md alone, while clocks are right. */
final class ReferenceSlices {
  private static final int CELLS = 320;

  private final ReferenceReader file;
  private final long window;
  private final long ring;
  private final long tickMillis;

  ReferenceSlices(ReferenceReader file) {
    this.file = file;
    int plainParameters = file.kind() == 11 ? 1 : file.kind() == 12 ? 3 : 5;
    window = file.parameter(plainParameters);
    long slices = file.parameter(plainParameters + 1);
    ring = slices + 1;
    // The fuzzer also asks for the length of files with damaged parameters.
    tickMillis = (window + slices - 1) / Math.max(1, slices);
  }

  long length() {
    return switch (file.kind()) {
      case 11 -> CELLS + ring * (2L << file.parameter(0));
      case 12 -> counter(file.parameter(1), 0);
      default -> table(2 * ring);
    };
  }

  LongStream ticksAt(Instant time) {
    long zero = file.word(256) - (1L << 53);
    long now = Math.max(file.word(272), (time.toEpochMilli() - zero) / tickMillis);
    return LongStream.rangeClosed(now - (window + tickMillis - 1) / tickMillis, now);
  }

  byte[] registersOf(long tick) {
    byte[] registers = new byte[1 << file.parameter(0)];
    for (int i = 0; i < registers.length; i++) {
      long word = file.word(CELLS + tick % ring * 2 * registers.length + i / 4 * 8L);
      registers[i] = (byte) (word >>> 32 == (tick & 0xFFFFFFFFL) ? word >>> (i % 4 * 8) : 0);
    }
    return registers;
  }

  long estimate(String key, Instant time) {
    return countersOf(key)
        .map(counter -> ticksAt(time).map(tick -> count(counter, tick)).sum())
        .min()
        .orElseThrow();
  }

  List<String> top(Instant time) {
    Set<String> candidates = new HashSet<>();
    for (long tick : ticksAt(time).toArray()) {
      long slice = tick % ring;
      for (long slot = 0; slot < 8 * file.buckets(); slot++) {
        if (file.word(tickWord(slice, slot / 8)) == tick) {
          file.candidate(table(2 * slice), slot).ifPresent(candidates::add);
          file.candidate(table(2 * slice + 1), slot).ifPresent(candidates::add);
        }
      }
    }
    Comparator<String> byCount = Comparator.comparingLong(key -> -estimate(key, time));
    return candidates.stream()
        .sorted(byCount.thenComparing(key -> key))
        .limit(file.parameter(3))
        .toList();
  }

  /** Returns the least over the rows of the sum word and the present slice, if all have a sum. */
  OptionalLong estimateFromSums(String key, Instant time) {
    long now = ticksAt(time).max().orElseThrow();
    return countersOf(key).allMatch(counter -> labelled(counter + 8 * ring, now) > 0)
        ? countersOf(key)
            .map(counter -> labelled(counter + 8 * ring, now) - 1 + count(counter, now))
            .min()
        : OptionalLong.empty();
  }

  private LongStream countersOf(String key) {
    return LongStream.range(0, file.parameter(1))
        .map(row -> counter(row, below(remix(xxh3(key), file.salt(3, 0), row), file.parameter(0))));
  }

  private long count(long counter, long tick) {
    return labelled(counter + 8 * (tick % ring), tick);
  }

  private long labelled(long offset, long tick) {
    int c = Math.min(44, 24 + 63 - Long.numberOfLeadingZeros(tickMillis));
    long word = file.word(offset);
    return word >>> c == tick << c >>> c ? word & ((1L << c) - 1) : 0;
  }

  private long counter(long row, long column) {
    return CELLS + 8 * (ring + 1) * (row * file.parameter(0) + column);
  }

  private long tickWord(long slice, long bucket) {
    return counter(file.parameter(1), 0) + 8 * (slice * file.buckets() + bucket);
  }

  private long table(long number) {
    return (tickWord(ring, 0) + 63) / 64 * 64 + number * file.buffer(0, 8 * file.buckets());
  }
}
