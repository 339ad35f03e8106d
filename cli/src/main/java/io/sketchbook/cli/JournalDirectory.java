package io.sketchbook.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.groupingBy;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.Sketch;
import io.sketchbook.SketchStore;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What {@code dedupe} has yet to print, with one {@link Account} for each sketch.
 *
 * <pre>
 * .journals/lock            held to create, change or delete any of the others, but a live journal
 * .journals/ID.RANDOM.run   a {@link Journal}
 * .journals/ID.owed         the debts: what dead runs journalled, and nobody has printed since
 * .journals/ID.name         the name that the sketch last had, to find it by
 * </pre>
 *
 * ID is the sketch's identity, or the hash of its name if it has none. Journals and debts are
 * arrays of little-endian hashes.
 */
final class JournalDirectory {
  interface Action {
    void run() throws IOException;
  }

  private final SketchStore store;
  private final Path root;

  JournalDirectory(SketchStore store) {
    this.store = store;
    root = store.directory().resolve(".journals");
  }

  Account accountOf(Sketch sketch) {
    // Asking for the identity first brings the handle up to date with a new name.
    long id = sketch.id();
    return accountOf(id, sketch.name());
  }

  /** Runs an action under the lock. */
  void locked(Action action) throws IOException {
    try (FileChannel lock = openLock()) {
      lock.lock();
      action.run();
    }
  }

  /** Starts this process's journal, and first settles the accounts of sketches that are gone. */
  Journal openJournal(Account account, String sketchName) throws IOException {
    try (FileChannel lock = openLock()) {
      lock.lock();
      sweepAllBut(account);
      account.noteSketchName(sketchName);
      return new Journal(account.ownJournal());
    }
  }

  /** Replaces a sketch, and has the debts follow even in format 1, which has no identity. */
  void replace(String name, String stagedName) throws IOException {
    Optional<Sketch> staged = Files.isDirectory(root) ? readable(stagedName) : Optional.empty();
    if (staged.isPresent() && staged.get().id() == 0) {
      Account former = accountOf(0, stagedName);
      locked(() -> former.passTo(accountOf(0, name), () -> store.replace(name, stagedName)));
    } else {
      store.replace(name, stagedName);
    }
  }

  /** Returns the files whose names have a prefix, and one of some suffixes. */
  static List<Path> list(Path directory, String prefix, String... suffixes) throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> all = Files.newDirectoryStream(directory)) {
        for (Path file : all) {
          String name = file.getFileName().toString();
          if (name.startsWith(prefix) && Arrays.stream(suffixes).anyMatch(name::endsWith)) {
            files.add(file);
          }
        }
      }
    }
    return files;
  }

  private Account accountOf(long id, String name) {
    return new Account(root, HexFormat.of().toHexDigits(id != 0 ? id : KeyHash.of(name)));
  }

  private FileChannel openLock() throws IOException {
    return FileChannel.open(Files.createDirectories(root).resolve("lock"), CREATE, WRITE);
  }

  private void sweepAllBut(Account own) throws IOException {
    Map<String, List<Path>> filesById =
        list(root, "", ".run", ".owed", ".name").stream()
            .collect(groupingBy(file -> file.getFileName().toString().split("\\.", 2)[0]));
    List<Account> strays = new ArrayList<>();
    for (Map.Entry<String, List<Path>> files : filesById.entrySet()) {
      Account account = new Account(root, files.getKey());
      if (files.getValue().equals(List.of(account.nameFile()))) {
        account.delete();
      } else if (!account.equals(own)) {
        strays.add(account);
      }
    }
    if (!strays.isEmpty()) {
      try (SketchStore sketches = SketchStore.openReadOnly(store.directory())) {
        strays.removeIf(account -> isUnderItsLastName(account, sketches));
      }
    }
    if (!strays.isEmpty()) {
      settle(strays);
    }
  }

  /** Spares most accounts a search of the whole store. */
  private boolean isUnderItsLastName(Account account, SketchStore sketches) {
    try {
      Optional<String> name = account.sketchName();
      return name.isPresent() && accountOf(sketches.open(name.get(), Sketch.class)).equals(account);
    } catch (NoSuchSketchException gone) {
      return false;
    } catch (SketchFormatException | IOException | UncheckedIOException cannotTell) {
      return true;
    }
  }

  /** Gives each account to the sketch that has taken its sketch's place, or else deletes it. */
  private void settle(List<Account> strays) throws IOException {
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
    for (Account stray : strays) {
      Optional<SketchIdentity> heir = heirOf(stray, sketches);
      if (heir.isPresent()) {
        Account account = accountOf(heir.get().id(), heir.get().name());
        account.noteSketchName(heir.get().name());
        stray.passTo(account, () -> {});
      } else if (!stray.hasLiveJournals()) {
        stray.delete();
      }
    }
  }

  /** A sketch of format 1 is never new, so one that has taken the name has replaced the owner. */
  private Optional<SketchIdentity> heirOf(Account stray, Set<SketchIdentity> sketches)
      throws IOException {
    String lastName = stray.sketchName().orElse("");
    return Stream.<Predicate<SketchIdentity>>of(
            sketch -> stray.equals(accountOf(sketch.id(), sketch.name())),
            sketch -> stray.equals(accountOf(sketch.firstId(), sketch.name())),
            sketch -> sketch.id() == 0 && sketch.name().equals(lastName))
        .flatMap(claim -> sketches.stream().filter(claim))
        .findFirst();
  }

  /** A damaged sketch is left for the library to judge. */
  private Optional<Sketch> readable(String name) {
    try {
      return store.find(name, Sketch.class);
    } catch (SketchFormatException damaged) {
      return Optional.empty();
    }
  }
}
