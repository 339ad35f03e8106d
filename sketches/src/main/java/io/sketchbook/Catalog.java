package io.sketchbook;

import static io.sketchbook.StoreDirectory.NAMES_LOCK;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Kind;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.Drafts;
import io.sketchbook.offheap.LockFile;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongUnaryOperator;

/**
 * Changes what the names of a store stand for.
 *
 * <p>The directory is the truth. Before a file loses its name, that is announced in its state word,
 * which sends every handle to look at the directory. A kill between the two steps leaves only a
 * false announcement, which the next writer withdraws: see {@link SketchFile#isInStore}.
 */
final class Catalog {
  interface Filler {
    void fill(WordFile draft) throws IOException;
  }

  private interface HeaderEdit {
    void apply(Words header) throws IOException;
  }

  private final StoreDirectory directory;

  Catalog(StoreDirectory directory) {
    this.directory = directory;
  }

  /** Creates a sketch unless the name is taken. Of several creators, one builds and others wait. */
  void create(String name, SketchSpec<?> spec) throws IOException {
    put(name, () -> !directory.has(name), spec::format);
  }

  /**
   * Builds a file out of sight and gives it a name, in the place of any sketch that has it. Does so
   * only if the condition holds both before and at that moment, and says whether it did.
   */
  boolean put(String name, LockFile.Section<Boolean> condition, Filler filler) throws IOException {
    return underDraftLock(
        name,
        draft -> {
          if (!condition.run()) {
            return false;
          }
          fill(draft, filler);
          return underNamesLock(() -> condition.run() && install(draft.path(), name));
        });
  }

  /** Does the same for a name that is free, or stands for a sketch of the new one's kind. */
  void overwrite(String name, Filler filler) throws IOException {
    Path target = directory.pathOf(name);
    underDraftLock(
        name,
        draft -> {
          fill(draft, filler);
          return underNamesLock(
              () -> {
                requireSameKind(draft.path(), target);
                return install(draft.path(), name);
              });
        });
  }

  /** Returns the file that had the name, if there was one. */
  Optional<FileIdentity> delete(String name) throws IOException {
    Path path = directory.pathOf(name);
    return underNamesLock(
        () -> {
          FileIdentity deleted;
          try (WordFile file = WordFile.open(path, false)) {
            deleted = FileIdentity.of(file);
          } catch (NoSuchFileException e) {
            return Optional.empty();
          }
          announce(name, StateWord.DELETING);
          Files.delete(path);
          WordFile.sync(removeEmptyParents(path));
          return Optional.of(deleted);
        });
  }

  void replace(String name, String stagedName) throws IOException {
    Path target = directory.pathOf(name);
    Path staged = directory.pathOf(stagedName);
    if (name.equals(stagedName)) {
      throw new IllegalArgumentException("'" + name + "' cannot replace itself");
    }
    directory.requireWritable();
    try {
      // Outside the lock, since this can take long.
      syncOrFlag(staged);
      underNamesLock(
          () -> {
            requireSameKind(staged, target);
            announce(stagedName, StateWord.MOVING);
            install(staged, name);
            announce(name, StateWord.SETTLED);
            WordFile.sync(removeEmptyParents(staged));
            return true;
          });
    } catch (NoSuchFileException e) {
      throw directory.missing(stagedName);
    }
  }

  private boolean underDraftLock(String name, Drafts.Builder<Boolean> builder) throws IOException {
    return directory.drafts().build(StoreDirectory.draftLock(name), builder);
  }

  private <T> T underNamesLock(LockFile.Section<T> section) throws IOException {
    return directory.locks().underLock(NAMES_LOCK, section);
  }

  /** Under the lock on names: puts a synced file in the place of a sketch, if there is one. */
  private boolean install(Path file, String name) throws IOException {
    Path target = directory.pathOf(name);
    if (Files.exists(target)) {
      announce(name, StateWord.REPLACING);
      passOnSketchId(target, file);
    }
    StoreDirectory.createDurably(target.resolveSibling(".").normalize());
    Drafts.publish(file, target);
    return true;
  }

  private static void requireSameKind(Path replacement, Path target) throws IOException {
    Kind kind = kindOf(replacement);
    try {
      Kind present = Files.exists(target) ? kindOf(target) : kind;
      if (present != kind) {
        throw new IllegalArgumentException(
            target
                + " is a "
                + present.label()
                + ", which a "
                + kind.label()
                + " cannot replace; delete it first");
      }
    } catch (SketchFormatException e) {
      // Any kind may replace a damaged sketch: that is the remedy.
      if (e.needsUpgrade()) {
        throw e;
      }
    }
  }

  private static Kind kindOf(Path path) throws IOException {
    try (WordFile file = WordFile.open(path, false)) {
      return SketchFile.readLayout(file, Header.allocate()).kind();
    }
  }

  private void fill(WordFile draft, Filler filler) throws IOException {
    draft.writeHugePages(directory.writesHugePages());
    filler.fill(draft);
    ByteBuffer header = Header.allocate();
    draft.read(0, header);
    long id = ThreadLocalRandom.current().nextLong(1, CheckedWord.VALUE_MASK);
    draft.write(0, Header.identify(header, id, draft.inode()));
    draft.sync();
  }

  /** A file of format 1 has the id 0, and no room for another. A damaged id is not passed on. */
  private static void passOnSketchId(Path from, Path to) throws IOException {
    editHeader(
        from,
        old -> {
          long id = old.getVolatile(Header.SKETCH_ID_OFFSET);
          editHeader(
              to,
              heir -> {
                if ((id == 0 || CheckedWord.isIntact(id))
                    && heir.getVolatile(Header.SKETCH_ID_OFFSET) != 0) {
                  heir.setPlain(Header.SKETCH_ID_OFFSET, CheckedWord.of(id));
                }
              });
        });
  }

  private void announce(String name, int announcement) throws IOException {
    editHeader(
        directory.pathOf(name),
        header -> {
          if (announcement == StateWord.REPLACING || announcement == StateWord.DELETING) {
            header.setPlain(Header.LAST_NAME_OFFSET, Header.lastName(name));
          }
          updateState(header, state -> StateWord.announce(state, announcement));
        });
    directory.awaitReaders();
  }

  /** Linux would not report the failure again, and so a second attempt would seem to succeed. */
  private static void syncOrFlag(Path path) throws IOException {
    try {
      WordFile.sync(path);
    } catch (IOException e) {
      editHeader(
          path, header -> updateState(header, state -> StateWord.with(state, StateWord.LOST_ADDS)));
      throw e;
    }
  }

  /** Leaves a damaged word alone: its handles fail anyway, and it must stay possible to delete. */
  private static void updateState(Words header, LongUnaryOperator change) {
    long state;
    do {
      state = header.getVolatile(Header.STATE_OFFSET);
    } while (CheckedWord.isIntact(state)
        && !header.compareAndSet(Header.STATE_OFFSET, state, change.applyAsLong(state)));
  }

  private static void editHeader(Path path, HeaderEdit edit) throws IOException {
    try (WordFile file = WordFile.open(path, true)) {
      if (file.length() >= Header.LENGTH) {
        try (Words header = file.map(0, Header.LENGTH)) {
          edit.apply(header);
        }
      }
    }
  }

  /** Only long names have parents of their own. Returns the innermost directory that stays. */
  private Path removeEmptyParents(Path path) throws IOException {
    Path parent = path.resolveSibling(".").normalize();
    if (parent.equals(directory.root())) {
      return parent;
    }
    try {
      Files.delete(parent);
    } catch (DirectoryNotEmptyException e) {
      return parent;
    }
    return removeEmptyParents(parent);
  }
}
