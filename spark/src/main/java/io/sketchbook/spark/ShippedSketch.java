package io.sketchbook.spark;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sketchbook.ExpiringBloomFilter;
import io.sketchbook.FingerprintSet;
import io.sketchbook.ImmutableFilter;
import io.sketchbook.KeyForm;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingFrequencySketch;
import io.sketchbook.format.internal.Header;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.sql.SparkSession;

/**
 * A copy of a sketch or an immutable filter among the files of a Spark session, which Spark brings
 * to each executor.
 *
 * <p>The copy is named after its content. So a sketch that has changed is never taken for the old
 * one, and one that has not is sent only once.
 *
 * @param moment the time at which the copy's clock stands still, so that no key expires in it
 */
record ShippedSketch(String name, Set<KeyForm> keyForms, String copyName, Instant moment)
    implements Serializable {
  /** What messages call an immutable filter, which has no name. */
  static final String FILTER_NAME = "immutable-filter";

  private static final String COPY = "copy";
  private static final String SUFFIX = ".sketch";
  private static final String FILTER_SUFFIX = ".filter";
  private static final int COPY_ATTEMPTS = 3;

  static ShippedSketch ship(List<SparkSession> sessions, Sketch sketch) {
    try (ScratchStore scratch = new ScratchStore()) {
      Instant moment = copy(sketch, scratch.store);
      Path copy = scratch.store.directory().resolve(COPY + SUFFIX);
      scratch.store.close();
      removeIdentity(copy);
      String copyName = "sketchbook-" + digest(copy);
      SessionFiles.send(sessions, copy, copyName + SUFFIX);
      return new ShippedSketch(sketch.name(), sketch.keyForms(), copyName, moment);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot ship " + sketch + ": " + e.getMessage(), e);
    }
  }

  static ShippedSketch ship(List<SparkSession> sessions, ImmutableFilter filter) {
    try (ScratchStore scratch = new ScratchStore()) {
      Path copy = scratch.store.directory().resolve(COPY + FILTER_SUFFIX);
      try (FileChannel out = FileChannel.open(Files.createFile(copy), WRITE)) {
        for (ByteBuffer bytes = filter.bytes(); bytes.hasRemaining(); ) {
          out.write(bytes);
        }
      }
      String copyName = "sketchbook-" + digest(copy) + FILTER_SUFFIX;
      SessionFiles.send(sessions, copy, copyName);
      return new ShippedSketch(FILTER_NAME, filter.keyForms(), copyName, Instant.EPOCH);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot ship " + filter + ": " + e.getMessage(), e);
    }
  }

  boolean isImmutableFilter() {
    return copyName.endsWith(FILTER_SUFFIX);
  }

  /** Returns the copy of an immutable filter in this JVM. */
  ImmutableFilter mapFilter() {
    return FilterCopies.map(folderOf(copyName).resolve(copyName));
  }

  /** Opens, for reading, a store that holds the copy of a sketch in this JVM. */
  SketchStore openStore() {
    Path folder = folderOf(copyName + SUFFIX);
    return SketchStore.builder(folder).readOnly().clock(InstantSource.fixed(moment)).open();
  }

  @Override
  public String toString() {
    return name;
  }

  private Path folderOf(String file) {
    try {
      return SessionFiles.folderOf(file).orElseThrow(this::notSent);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot unpack '" + name + "': " + e.getMessage(), e);
    }
  }

  private IllegalStateException notSent() {
    return new IllegalStateException(
        "Spark has not sent '"
            + name
            + "' here; make its column anew, with the session that runs the query");
  }

  /**
   * Copies a sketch, and returns its moment. If keys expire meanwhile, the copy may miss the adds
   * that renewed some, so it is made again.
   */
  private static Instant copy(Sketch sketch, SketchStore store) {
    Instant before;
    Instant after = momentOf(sketch);
    int attempts = 0;
    do {
      before = after;
      store.copy(COPY, sketch);
      after = momentOf(sketch);
    } while (!after.equals(before) && ++attempts < COPY_ATTEMPTS);
    // Nothing is renewed in a sliding sketch, so its copy holds for any later moment.
    return sketch instanceof SlidingFrequencySketch ? sketch.health().time().orElseThrow() : after;
  }

  private static Instant momentOf(Sketch sketch) {
    if (sketch instanceof FingerprintSet set) {
      return set.tickStart();
    }
    return sketch instanceof ExpiringBloomFilter filter ? filter.spanStart() : Instant.EPOCH;
  }

  /**
   * Resets the header fields that differ between copies, so that equal sketches give equal files.
   */
  private static void removeIdentity(Path copy) throws IOException {
    try (FileChannel file = FileChannel.open(copy, READ, WRITE)) {
      ByteBuffer own = Header.allocate();
      file.read(own, 0);
      ByteBuffer plain = Header.encode(Header.decode(own, file.size(), copy));
      plain.putLong(Header.STATE_OFFSET, own.getLong(Header.STATE_OFFSET));
      plain.putLong(Header.ROTATION_OFFSET, own.getLong(Header.ROTATION_OFFSET));
      file.write(plain, 0);
    }
  }

  private static String digest(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return DigestUtils.sha256Hex(in);
    }
  }
}
