package io.sketchbook.internal.file;

import static io.sketchbook.internal.file.StoreDirectory.NAMES_LOCK;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Kind;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.offheap.Drafts;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.offheap.IoFunction;
import io.sketchbook.offheap.IoSupplier;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Changes what the names of a store stand for.
 *
 * <p>The directory is the truth. Before a file loses its name, that is announced in its state word,
 * which sends every handle to look at the directory. A kill between the two steps leaves only a
 * false announcement, which the next writer withdraws: see {@link SketchFile#isLive}.
 */
public final class Catalog {

  private static final int PROMOTION_TRIES = 1000;

  private final StoreDirectory directory;

  public Catalog(StoreDirectory directory) {
    this.directory = directory;
  }

  /** Turns an empty file into an empty sketch: zeros, but for the header and what follows it. */
  public static void format(WordFile file, Layout layout, ByteBuffer body) throws IOException {
    file.grow(0, layout.byteSize());
    file.write(0, Header.encode(layout));
    file.write(Header.LENGTH, body);
  }

  /** Creates a sketch unless the name is taken. Of several creators, one builds and others wait. */
  public void create(String name, IoConsumer<WordFile> filler) throws IOException {
    put(name, () -> !directory.has(name), filler);
  }

  /**
   * Builds a file out of sight and gives it a name, in the place of any sketch that has it. Does so
   * only if the condition holds both before and at that moment, and says whether it did.
   */
  public boolean put(String name, IoSupplier<Boolean> condition, IoConsumer<WordFile> filler)
      throws IOException {
    return underDraftLock(
        name,
        draft -> {
          if (!condition.get()) {
            return false;
          }
          fill(draft, filler);
          return underNamesLock(() -> condition.get() && install(draft.path(), name));
        });
  }

  /** Builds a file out of sight, and gives it a name that is free or stands for one of its kind. */
  public void overwrite(String name, IoConsumer<WordFile> filler) throws IOException {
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
  public Optional<FileIdentity> delete(String name) throws IOException {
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
          directory.sync(removeEmptyParents(path));
          SuccessorFiles.sweep(directory);
          return Optional.of(deleted);
        });
  }

  public void replace(String name, String stagedName) throws IOException {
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
            directory.sync(removeEmptyParents(staged));
            return true;
          });
    } catch (NoSuchFileException e) {
      throw directory.missing(stagedName);
    }
  }

  /**
   * Gives a synced successor the name of its first file, unless that has left the store. Gives up
   * after about a second, since the lock's holder may be paused, and a later writer will try again.
   */
  boolean promote(SketchFile first, Path successor) throws IOException {
    for (int tries = 0; tries < PROMOTION_TRIES && first.isStillFound(); tries++) {
      if (directory
          .locks()
          .ifFree(NAMES_LOCK, () -> first.isStillFound() && rename(successor, first.name()))) {
        return true;
      }
      LockSupport.parkNanos(1_000_000);
    }
    return false;
  }

  /** Removes the successors that a kill has left behind, unless a name is being changed. */
  void sweepSuccessors() throws IOException {
    if (!directory.successorIds().isEmpty()) {
      directory
          .locks()
          .ifFree(
              NAMES_LOCK,
              () -> {
                SuccessorFiles.sweep(directory);
                return true;
              });
    }
  }

  private boolean underDraftLock(String name, IoFunction<WordFile, Boolean> builder)
      throws IOException {
    return directory.drafts().build(StoreDirectory.draftLock(name), builder);
  }

  private <T> T underNamesLock(IoSupplier<T> section) throws IOException {
    return directory.locks().underLock(NAMES_LOCK, section);
  }

  /** Under the lock on names: puts a synced file in the place of a sketch, if there is one. */
  private boolean install(Path file, String name) throws IOException {
    boolean hadSuccessor =
        directory.has(name) && Headers.word(directory.pathOf(name), Header.SUCCESSOR_OFFSET) != 0;
    rename(file, name);
    if (hadSuccessor) {
      SuccessorFiles.sweep(directory);
    }
    return true;
  }

  private boolean rename(Path file, String name) throws IOException {
    Path target = directory.pathOf(name);
    if (Files.exists(target)) {
      announce(name, StateWord.REPLACING);
      passOnSketchId(target, file);
    }
    directory.create(target.resolveSibling(".").normalize());
    directory.sync(Drafts.publish(file, target));
    return true;
  }

  private static void requireSameKind(Path replacement, Path target) throws IOException {
    Kind kind = Headers.kindOf(replacement);
    try {
      Kind present = Files.exists(target) ? Headers.kindOf(target) : kind;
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

  private void fill(WordFile draft, IoConsumer<WordFile> filler) throws IOException {
    draft.writeHugePages(directory.writesHugePages());
    filler.accept(draft);
    ByteBuffer header = Header.allocate();
    draft.read(0, header);
    long id = ThreadLocalRandom.current().nextLong(1, CheckedWord.VALUE_MASK);
    draft.write(0, Header.identify(header, id, draft.inode()));
    directory.sync(draft);
  }

  /** A file of format 1 has the id 0, and no room for another. A damaged id is not passed on. */
  private static void passOnSketchId(Path from, Path to) throws IOException {
    Headers.edit(
        from,
        old -> {
          long id = old.getVolatile(Header.SKETCH_ID_OFFSET);
          Headers.edit(
              to,
              heir -> {
                if ((id == 0 || CheckedWord.isIntact(id))
                    && heir.getVolatile(Header.SKETCH_ID_OFFSET) != 0) {
                  heir.setPlain(Header.SKETCH_ID_OFFSET, CheckedWord.of(id));
                }
              });
        });
  }

  /** Leaves a damaged word alone: its handles fail anyway, and it must stay possible to delete. */
  private void announce(String name, int announcement) throws IOException {
    Headers.edit(
        directory.pathOf(name),
        header -> {
          if (announcement == StateWord.REPLACING || announcement == StateWord.DELETING) {
            header.setPlain(Header.LAST_NAME_OFFSET, Header.lastName(name));
          }
          Host.tryUpdateState(header, state -> StateWord.announce(state, announcement));
        });
    directory.awaitReaders();
  }

  /** Linux would not report the failure again, and so a second attempt would seem to succeed. */
  private void syncOrFlag(Path path) throws IOException {
    try {
      SuccessorFiles.syncWithSuccessors(directory, path);
    } catch (IOException e) {
      Headers.edit(
          path,
          header ->
              Host.tryUpdateState(header, state -> StateWord.with(state, StateWord.LOST_ADDS)));
      throw e;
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
