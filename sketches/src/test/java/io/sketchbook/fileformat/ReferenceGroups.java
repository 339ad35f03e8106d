package io.sketchbook.fileformat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reads a keyed HyperLogLog by docs/format.md alone. */
public final class ReferenceGroups {
  private static final long LINK = (1L << 35) - 1;

  private final byte[] file;
  private final ReferenceReader reader;
  private final List<Long> bounds;

  /** What a group holds, and the offsets of the words that link its blocks. */
  record Group(Set<Long> tokens, List<byte[]> registers, List<Long> links) {}

  /** The offsets of the forks that a search passed, and of the entry at which it ended. */
  record Search(List<Long> forks, long entry) {}

  public ReferenceGroups(byte[] file) {
    this.file = file;
    reader = new ReferenceReader(file);
    bounds = reader.stageBounds();
  }

  /** Returns the offset of each descriptor. */
  public List<Long> descriptors() {
    return bounds.subList(0, bounds.size() - 1);
  }

  /** Returns the words that have been allocated in each extent. */
  public List<Long> cursors() {
    return IntStream.range(0, bounds.size()).mapToObj(e -> reader.word(start(e) + 256)).toList();
  }

  Optional<Search> search(byte[] name) {
    long h = ReferenceReader.xxh3(name, 0, name.length);
    long path = ReferenceReader.remix(h, reader.salt(8, 0), 0);
    long filter = 1L << (32 + (h & 31)) | 1L << (32 + (h >>> 5 & 31));
    List<Long> forks = new ArrayList<>();
    long node = 8 * (path >>> 54);
    long rest = path << 10;
    while (true) {
      long fork = word(node);
      for (int i = 1; i < 8 && (fork == 0 || (fork & filter) == filter); i++) {
        long entry = word(node + i);
        if (entry != 0 && entry >>> 35 == (h << 35 >>> 35) && hasName(entry & LINK, name)) {
          return Optional.of(new Search(forks, offset(node + i)));
        }
      }
      if (fork == 0) {
        return Optional.empty();
      }
      int bits = forks.isEmpty() ? 3 : forks.size() == 1 ? 2 : 1;
      forks.add(offset(node));
      node = 8 * ((fork & 0xFFFFFFFFL) + (rest >>> (64 - bits)));
      rest <<= bits;
    }
  }

  Group group(byte[] name) {
    long record = reader.word(search(name).orElseThrow().entry()) & LINK;
    long head = word(record);
    Group group = new Group(new HashSet<>(), new ArrayList<>(), new ArrayList<>());
    group.links.add(offset(record));
    long table = record + 1 + (name.length + 7) / 8;
    if (name.length % 8 >= 1 && name.length % 8 <= 4 && word(table - 1) >>> 32 != 0) {
      group.tokens.add((word(table - 1) >>> 32) - 1);
    }
    readTokens(table, head >>> 13 & 63, group);
    for (long block = head >>> 19; block != 0; block = word(block >>> 8)) {
      long link = block >>> 8;
      long sizeClass = block & 255;
      if (sizeClass == 255) {
        group.registers.add(bytes(link, 1 << reader.parameter(0)));
        break;
      }
      group.links.add(offset(link));
      readTokens(link + 1, (8 + (sizeClass & 7)) << (sizeClass >> 3) >> 3, group);
    }
    return group;
  }

  /** Returns the token of a key. */
  long tokenOf(String key) {
    long x = reader.registerHash(key);
    return x >>> 38 << 6 | Math.min(38, Long.numberOfLeadingZeros(x << 26));
  }

  /** Returns the link to the word at an offset. */
  long linkTo(long offset) {
    int extent = (int) descriptors().stream().filter(descriptor -> descriptor < offset).count();
    return (long) extent << 27 | (offset - start(extent) - 320) / 8;
  }

  private void readTokens(long link, long words, Group group) {
    LongStream.range(link, link + words)
        .map(this::word)
        .flatMap(word -> LongStream.of(word & 0xFFFFFFFFL, word >>> 32))
        .filter(stored -> stored != 0)
        .forEach(stored -> group.tokens.add(stored - 1));
  }

  private boolean hasName(long record, byte[] name) {
    return word(record) != 0 && Arrays.equals(name, bytes(record + 1, (int) word(record) & 8191));
  }

  private byte[] bytes(long link, int length) {
    return Arrays.copyOfRange(file, (int) offset(link), (int) offset(link) + length);
  }

  private long word(long link) {
    return reader.word(offset(link));
  }

  private long offset(long link) {
    return start((int) (link >>> 27)) + 320 + 8 * (link & ((1 << 27) - 1));
  }

  private long start(int extent) {
    return extent == 0 ? 0 : bounds.get(extent - 1) + 64;
  }
}
