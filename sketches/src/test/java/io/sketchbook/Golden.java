package io.sketchbook;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Locale;

/** The files that pin format version 1, and how they were made. */
final class Golden {
  static final int KEYS = 1000;
  static final String SNAPSHOT = "scalable-bloom.snapshot";

  private Golden() {}

  static String nameOf(Specimen specimen) {
    return specimen.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static byte[] bytes(Specimen specimen) {
    return resource(nameOf(specimen) + ".sketch");
  }

  static byte[] resource(String file) {
    try (InputStream in = Golden.class.getResourceAsStream("/golden-v1/" + file)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies the golden file into a store's directory, under the name of specimens. */
  static Path install(Specimen specimen, Path directory) throws IOException {
    Path file = Files.createDirectories(directory).resolve(Specimen.NAME + ".sketch");
    return Files.write(file, bytes(specimen));
  }

  /** Makes the file anew. Half the keys come a generation early, so that a filter rotates. */
  static Path build(Specimen specimen, Path directory) {
    int adds = specimen.adds(KEYS);
    String name = nameOf(specimen);
    InstantSource earlier = InstantSource.fixed(Specimen.NOW.minus(Specimen.GENERATION));
    try (SketchStore store = SketchStore.builder(directory).clock(earlier).open()) {
      Specimen.add(store.openOrCreate(name, specimen.spec(KEYS)), 0, adds / 2);
    }
    try (SketchStore store = Specimen.timeless(directory).open()) {
      Specimen.add(store.open(name, Sketch.class), adds / 2, adds);
    }
    return directory.resolve(name + ".sketch");
  }

  /** Writes a full set into a directory, for a new version of the format. */
  public static void main(String[] args) {
    Path directory = Path.of(args[0]);
    for (Specimen specimen : Specimen.values()) {
      build(specimen, directory);
    }
    try (SketchStore store = SketchStore.openReadOnly(directory)) {
      store.snapshot(nameOf(Specimen.SCALABLE_BLOOM), directory.resolve(SNAPSHOT));
    }
  }
}
