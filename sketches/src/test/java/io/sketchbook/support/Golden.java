package io.sketchbook.support;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.fileformat.ReferenceReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.LongStream;

/** The files that pin each format version, and how they were made. */
public final class Golden {
  public static final int KEYS = 1000;

  /** Further groups, named by numbers, that give a keyed HyperLogLog child nodes and extents. */
  public static final int MORE_GROUPS = 6000;

  public static final String SNAPSHOT = "scalable-bloom.snapshot";

  public static final String IMMUTABLE = "immutable.filter";

  private Golden() {}

  public static String nameOf(Specimen specimen) {
    return specimen.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns the oldest version of the format that has a file of this specimen. */
  public static int firstVersion(Specimen specimen) {
    return specimen.compareTo(Specimen.RING) > 0 ? 2 : 1;
  }

  public static byte[] bytes(Specimen specimen) {
    return resource(firstVersion(specimen), nameOf(specimen) + ".sketch");
  }

  public static byte[] resource(String file) {
    return resource(1, file);
  }

  public static byte[] resource(int version, String file) {
    try (InputStream in = Golden.class.getResourceAsStream("/golden-v" + version + "/" + file)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies the golden file into a store's directory, under the name of specimens. */
  public static Path install(Specimen specimen, Path directory) throws IOException {
    return install(firstVersion(specimen), specimen, directory);
  }

  public static Path install(int version, Specimen specimen, Path directory) throws IOException {
    Path file = Files.createDirectories(directory).resolve(Specimen.NAME + ".sketch");
    return Files.write(file, resource(version, nameOf(specimen) + ".sketch"));
  }

  /** Returns a file's bytes without what tells it from an equal one: its ids and its notices. */
  public static byte[] asFormat1(Path file) throws IOException {
    return asFormat1(Files.readAllBytes(file));
  }

  public static byte[] asFormat1(byte[] file) {
    byte[] bytes = file.clone();
    ByteBuffer header = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    header.putInt(8, 1).putLong(120, ReferenceReader.xxh3(bytes, 0, 120));
    header.putLong(128, ReferenceReader.checked(header.getLong(128) & ~(0xFFFFL << 24)));
    Arrays.fill(bytes, 160, 184, (byte) 0);
    return bytes;
  }

  /** Makes the file anew. Half the keys come a generation early, so that a filter rotates. */
  public static Path build(Specimen specimen, Path directory) {
    int adds = specimen.adds(KEYS);
    String name = nameOf(specimen);
    InstantSource earlier = InstantSource.fixed(Specimen.NOW.minus(Specimen.GENERATION));
    try (SketchStore store = SketchStore.builder(directory).clock(earlier).open()) {
      Specimen.add(store.openOrCreate(name, specimen.spec(KEYS)), 0, adds / 2);
    }
    try (SketchStore store = Specimen.timeless(directory).open()) {
      Sketch sketch = store.open(name, Sketch.class);
      if (sketch instanceof KeyedHyperLogLog groups) {
        LongStream.range(0, MORE_GROUPS).forEach(group -> groups.add(group, Specimen.key(group)));
      }
      Specimen.add(sketch, adds / 2, adds);
    }
    return directory.resolve(name + ".sketch");
  }

  /** Makes the golden immutable filter anew. */
  public static byte[] buildImmutable() {
    ImmutableFilter.Builder builder = ImmutableFilter.builder(0.01);
    LongStream.range(0, KEYS).mapToObj(Specimen::key).forEach(builder::add);
    return builder.build().array();
  }

  /** Writes a full set into a directory, for a new version of the format. */
  public static void main(String[] args) throws IOException {
    Path directory = Files.createDirectories(Path.of(args[0]));
    Files.write(directory.resolve(IMMUTABLE), buildImmutable());
    for (Specimen specimen : Specimen.values()) {
      build(specimen, directory);
    }
  }
}
