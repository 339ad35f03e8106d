package io.sketchbook.cli;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sketchbook.SketchStore;
import io.sketchbook.format.KeyHash;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongPredicate;
import org.agrona.collections.LongHashSet;

/**
 * The journal files of one sketch, which are arrays of little-endian hashes.
 *
 * <pre>
 * .journals/lock            held to create, delete or read any of the others
 * .journals/ID.RANDOM.run   a {@link Journal}; ID is the hash of the sketch's name
 * .journals/ID.owed         the debts: what dead runs claimed, and nobody has printed since
 * </pre>
 */
final class JournalDirectory {
  interface Action<T> {
    T run() throws IOException;
  }

  private final Path root;
  private final String id;
  private final Path debtsFile;

  JournalDirectory(SketchStore store, String name) {
    root = store.directory().resolve(".journals");
    id = HexFormat.of().toHexDigits(KeyHash.of(name));
    debtsFile = root.resolve(id + ".owed");
  }

  /** Drops the debts of a sketch that is gone, so that a new one of its name inherits none. */
  void forgetDebts() throws IOException {
    if (Files.isDirectory(root)) {
      locked(() -> collectDebts(hash -> false));
    }
  }

  /** Moves the debts of a sketch to the name that it has been given. */
  void passDebtsTo(JournalDirectory heir) throws IOException {
    if (Files.isDirectory(root)) {
      locked(
          () -> {
            LongHashSet debts = heir.readDebts();
            debts.addAll(collectDebts(hash -> true));
            heir.writeDebts(debts);
            return Files.deleteIfExists(debtsFile);
          });
    }
  }

  /** Runs an action under the lock, which the methods below need. */
  <T> T locked(Action<T> action) throws IOException {
    Files.createDirectories(root);
    try (FileChannel lock = FileChannel.open(root.resolve("lock"), CREATE, WRITE)) {
      lock.lock();
      return action.run();
    }
  }

  Path newJournalPath() {
    String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    return root.resolve(id + "." + unique + ".run");
  }

  /** Turns the journals of dead runs into debts, and returns all debts that still stand. */
  LongHashSet collectDebts(LongPredicate stands) throws IOException {
    List<Path> abandoned = abandonedJournals();
    LongHashSet debts = readDebts();
    for (Path journal : abandoned) {
      readInto(debts, journal);
    }
    if (debts.removeIfLong(stands.negate()) || !abandoned.isEmpty()) {
      writeDebts(debts);
    }
    for (Path journal : abandoned) {
      Files.delete(journal);
    }
    return debts;
  }

  LongHashSet readDebts() throws IOException {
    LongHashSet debts = new LongHashSet();
    if (Files.exists(debtsFile)) {
      readInto(debts, debtsFile);
    }
    return debts;
  }

  void writeDebts(LongHashSet debts) throws IOException {
    if (debts.isEmpty()) {
      Files.deleteIfExists(debtsFile);
      return;
    }
    ByteBuffer bytes = ByteBuffer.allocate(debts.size() * Long.BYTES).order(LITTLE_ENDIAN);
    debts.forEachLong(bytes::putLong);
    Files.move(Files.write(root.resolve("draft"), bytes.array()), debtsFile, ATOMIC_MOVE);
  }

  private List<Path> abandonedJournals() throws IOException {
    List<Path> abandoned = new ArrayList<>();
    try (DirectoryStream<Path> journals = Files.newDirectoryStream(root, id + ".*.run")) {
      for (Path journal : journals) {
        try (FileChannel file = FileChannel.open(journal)) {
          if (file.tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null) {
            abandoned.add(journal);
          }
        }
      }
    }
    return abandoned;
  }

  private static void readInto(LongHashSet hashes, Path file) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(LITTLE_ENDIAN);
    while (bytes.remaining() >= Long.BYTES) {
      hashes.add(bytes.getLong());
    }
  }
}
