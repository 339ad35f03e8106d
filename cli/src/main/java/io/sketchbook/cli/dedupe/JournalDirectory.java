package io.sketchbook.cli.dedupe;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.groupingBy;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.agrona.collections.LongHashSet;

/**
 * What {@code dedupe} has yet to print, with a set of {@link JournalFiles} for each sketch.
 *
 * <pre>
 * .journals/lock            held to create, change or delete any of the others, but a live journal
 * .journals/ID.RANDOM.run   a {@link Journal}
 * .journals/ID.owed         the lines that dead runs journalled, and nobody has printed since
 * .journals/ID.name         the name that the sketch last had, to find it by
 * </pre>
 *
 * ID is the sketch's identity, or the hash of its name if it has none. Journals and owed lines are
 * arrays of little-endian hashes.
 */
@SuppressWarnings("try") // The lock is only held.
public final class JournalDirectory {
  private final SketchStore store;
  private final Path root;

  public JournalDirectory(SketchStore store) {
    this.store = store;
    root = store.directory().resolve(".journals");
  }

  JournalFiles filesOf(Sketch sketch) {
    // Asking for the identity first brings the handle up to date with a new name.
    long id = sketch.id();
    return filesOf(id, sketch.name());
  }

  /** Returns the hashes of the lines that are owed for a sketch, and changes no file. */
  public LongHashSet peekOwed(Sketch sketch) throws IOException {
    return filesOf(sketch).peekOwed();
  }

  /** Waits for the directory's lock, which is held until the result is closed. */
  Closeable lock() throws IOException {
    FileChannel file =
        FileChannel.open(Files.createDirectories(root).resolve("lock"), CREATE, WRITE);
    try {
      file.lock();
      return file;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Starts this process's journal, and first deals with the files of sketches that are gone. */
  Journal openJournal(JournalFiles files, String sketchName) throws IOException {
    try (Closeable lock = lock()) {
      sweepAllBut(files);
      files.noteSketchName(sketchName);
      return new Journal(files.ownJournal());
    }
  }

  /**
   * Replaces a sketch, and moves its owed lines with it even in format 1, which has no identity.
   */
  public void replace(String name, String stagedName) throws IOException {
    Optional<Sketch> staged = Files.isDirectory(root) ? readable(stagedName) : Optional.empty();
    if (staged.isPresent() && staged.get().id() == 0) {
      JournalFiles former = filesOf(0, stagedName);
      try (Closeable lock = lock()) {
        former.passTo(filesOf(0, name), () -> store.replace(name, stagedName));
      }
    } else {
      store.replace(name, stagedName);
    }
  }

  private JournalFiles filesOf(long id, String name) {
    return new JournalFiles(root, HexFormat.of().toHexDigits(id != 0 ? id : KeyHash.of(name)));
  }

  private void sweepAllBut(JournalFiles own) throws IOException {
    Map<String, List<Path>> filesById =
        Directories.list(root, "", ".run", ".owed", ".name").stream()
            .collect(groupingBy(file -> file.getFileName().toString().split("\\.", 2)[0]));
    List<JournalFiles> strays = new ArrayList<>();
    for (Map.Entry<String, List<Path>> group : filesById.entrySet()) {
      JournalFiles files = new JournalFiles(root, group.getKey());
      if (group.getValue().equals(List.of(files.nameFile()))) {
        files.delete();
      } else if (!files.equals(own)) {
        strays.add(files);
      }
    }
    if (!strays.isEmpty()) {
      try (SketchStore sketches = SketchStore.openReadOnly(store.directory())) {
        strays.removeIf(files -> isUnderItsLastName(files, sketches));
      }
    }
    if (!strays.isEmpty()) {
      passOnOrDelete(strays);
    }
  }

  /**
   * Says whether the files still belong to the sketch of their last name, which saves a search of
   * the whole store.
   */
  private boolean isUnderItsLastName(JournalFiles files, SketchStore sketches) {
    try {
      Optional<String> name = files.sketchName();
      return name.isPresent() && filesOf(sketches.open(name.get(), Sketch.class)).equals(files);
    } catch (NoSuchSketchException gone) {
      return false;
    } catch (SketchFormatException | IOException | UncheckedIOException cannotTell) {
      return true;
    }
  }

  /**
   * Passes each set of files to the sketch that has taken its owner's place, or else deletes it.
   */
  private void passOnOrDelete(List<JournalFiles> strays) throws IOException {
    Set<SketchIdentity> sketches;
    try {
      sketches = SketchIdentity.allIn(store.directory());
      // A sketch that is renamed during a search may escape it.
      if (!sketches.equals(SketchIdentity.allIn(store.directory()))) {
        return;
      }
    } catch (FileSystemException leftToALaterRun) {
      return;
    }
    for (JournalFiles stray : strays) {
      Optional<SketchIdentity> heir = heirOf(stray, sketches);
      if (heir.isPresent()) {
        JournalFiles files = filesOf(heir.get().id(), heir.get().name());
        files.noteSketchName(heir.get().name());
        stray.passTo(files, () -> {});
      } else if (!stray.hasLiveJournals()) {
        stray.delete();
      }
    }
  }

  /**
   * Finds the sketch that inherits the files. A sketch of format 1 is never new, so one that has
   * taken the name has replaced the owner.
   */
  private Optional<SketchIdentity> heirOf(JournalFiles stray, Set<SketchIdentity> sketches)
      throws IOException {
    String lastName = stray.sketchName().orElse("");
    return Stream.<Predicate<SketchIdentity>>of(
            sketch -> stray.equals(filesOf(sketch.id(), sketch.name())),
            sketch -> stray.equals(filesOf(sketch.firstId(), sketch.name())),
            sketch -> sketch.id() == 0 && sketch.name().equals(lastName))
        .flatMap(claim -> sketches.stream().filter(claim))
        .findFirst();
  }

  /** Finds a sketch, and takes a damaged one for absent: the library then reports the damage. */
  private Optional<Sketch> readable(String name) {
    try {
      return store.find(name, Sketch.class);
    } catch (SketchFormatException damaged) {
      return Optional.empty();
    }
  }
}
