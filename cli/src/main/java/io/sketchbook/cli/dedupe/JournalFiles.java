package io.sketchbook.cli.dedupe;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.collections.LongHashSet;

/**
 * The files of one sketch in the {@code JournalDirectory}: the journals of its runs, and the lines
 * that dead runs still owe. Every change needs the directory's lock.
 *
 * <p>A line stays owed whether or not the filter holds its hash. A run may die with a key half
 * added, and whoever completes that key later takes it for a repeat.
 */
record JournalFiles(Path root, String id) {
  /**
   * Ends the name of this process's journal. A POSIX lock ends when its process closes any
   * descriptor of the file, so the journal is never opened a second time.
   */
  private static final String OWN_SUFFIX = newSuffix();

  Path ownJournal() {
    return root.resolve(id + OWN_SUFFIX);
  }

  /** Deletes this process's journal, under whichever sketch a replacement has put it. */
  void deleteOwnJournal() throws IOException {
    deleteAll(Directories.list(root, "", OWN_SUFFIX));
    if (files(".run", ".owed").isEmpty()) {
      Files.deleteIfExists(nameFile());
    }
  }

  /** Gives this process's journal, which it has closed, a name under which it counts as dead. */
  void abandonOwnJournal() throws IOException {
    for (Path journal : Directories.list(root, "", OWN_SUFFIX)) {
      Files.move(journal, Path.of(journal.toString().replace(OWN_SUFFIX, newSuffix())));
    }
  }

  /** Says whether any line may be owed. The caller needs no lock. */
  boolean mayOweLines() throws IOException {
    return Files.exists(owedFile()) || !deadJournals().isEmpty();
  }

  boolean hasLiveJournals() throws IOException {
    return deadJournals().size() < journals().size();
  }

  /**
   * Returns the owed hashes, with those in dead runs' journals, and changes no file. The caller
   * needs no lock.
   */
  LongHashSet peekOwed() throws IOException {
    return readOwedWith(deadJournals());
  }

  /**
   * Moves the hashes in dead runs' journals to the file of owed lines, and returns all in that
   * file.
   */
  LongHashSet collectOwed() throws IOException {
    List<Path> dead = deadJournals();
    LongHashSet owed = readOwedWith(dead);
    if (!dead.isEmpty()) {
      writeOwed(owed);
    }
    deleteAll(dead);
    return owed;
  }

  void writeOwed(LongHashSet owed) throws IOException {
    if (owed.isEmpty()) {
      Files.deleteIfExists(owedFile());
      return;
    }
    ByteBuffer bytes = ByteBuffer.allocate(owed.size() * Long.BYTES).order(LITTLE_ENDIAN);
    owed.forEachLong(bytes::putLong);
    publish(bytes.array(), owedFile());
  }

  /**
   * Moves the journals, live ones too, and the owed lines to another identity, around the step that
   * gives the sketch that identity. Both identities have them during the step, so a kill loses
   * none.
   */
  void passTo(JournalFiles heir, Runnable step) throws IOException {
    if (equals(heir)) {
      step.run();
      return;
    }
    List<Path> links = new ArrayList<>();
    try {
      for (Path file : files(".run", ".owed")) {
        // To the heir, the owed lines are one more dead journal.
        String suffix =
            file.equals(owedFile())
                ? newSuffix()
                : file.getFileName().toString().substring(id.length());
        Path link = root.resolve(heir.id + suffix);
        if (Files.notExists(link)) {
          links.add(Files.createLink(link, file));
        }
      }
      step.run();
    } catch (IOException | RuntimeException e) {
      deleteAll(links);
      throw e;
    }
    delete();
  }

  void delete() throws IOException {
    deleteAll(files(".run", ".owed", ".name"));
  }

  Path nameFile() {
    return root.resolve(id + ".name");
  }

  Optional<String> sketchName() throws IOException {
    return Optional.of(new String(readIfThere(nameFile()), UTF_8)).filter(name -> !name.isEmpty());
  }

  void noteSketchName(String name) throws IOException {
    if (!sketchName().equals(Optional.of(name))) {
      publish(name.getBytes(UTF_8), nameFile());
    }
  }

  private Path owedFile() {
    return root.resolve(id + ".owed");
  }

  private List<Path> journals() throws IOException {
    return files(".run");
  }

  private List<Path> files(String... suffixes) throws IOException {
    return Directories.list(root, id, suffixes);
  }

  private void publish(byte[] content, Path file) throws IOException {
    Files.move(Files.write(root.resolve("draft"), content), file, ATOMIC_MOVE);
  }

  private List<Path> deadJournals() throws IOException {
    List<Path> dead = new ArrayList<>();
    for (Path journal : journals()) {
      if (!journal.equals(ownJournal()) && isUnlocked(journal)) {
        dead.add(journal);
      }
    }
    return dead;
  }

  /** Reads the file of owed lines last, since a journal that is collected meanwhile goes there. */
  private LongHashSet readOwedWith(List<Path> journals) throws IOException {
    LongHashSet owed = new LongHashSet();
    for (Path journal : journals) {
      readInto(owed, journal);
    }
    readInto(owed, owedFile());
    return owed;
  }

  private static boolean isUnlocked(Path journal) throws IOException {
    try (FileChannel file = FileChannel.open(journal)) {
      return file.tryLock(0, Long.MAX_VALUE, /* shared= */ true) != null;
    } catch (NoSuchFileException justDeleted) {
      return false;
    }
  }

  private static void readInto(LongHashSet hashes, Path file) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(readIfThere(file)).order(LITTLE_ENDIAN);
    while (bytes.remaining() >= Long.BYTES) {
      hashes.add(bytes.getLong());
    }
  }

  private static byte[] readIfThere(Path file) throws IOException {
    try {
      return Files.readAllBytes(file);
    } catch (NoSuchFileException none) {
      return new byte[0];
    }
  }

  private static void deleteAll(List<Path> files) throws IOException {
    for (Path file : files) {
      Files.delete(file);
    }
  }

  private static String newSuffix() {
    return "." + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + ".run";
  }
}
