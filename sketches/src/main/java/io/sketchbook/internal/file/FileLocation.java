package io.sketchbook.internal.file;

import static io.sketchbook.format.internal.Header.LAST_NAME_OFFSET;
import static io.sketchbook.format.internal.Header.STATE_OFFSET;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.IoFunction;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Follows a mapped file from name to name, and remembers how it left the store, for the handles
 * that wake up after it has been unmapped.
 */
public final class FileLocation {

  private final StoreDirectory directory;
  private final FileIdentity identity;
  private final Words header;
  private final @Nullable Path draft;
  private volatile String name;

  // What the header said when the file was found gone. Nothing, if it went unannounced.
  private volatile long lastNameWord;
  private volatile int lastAnnouncement = StateWord.SETTLED;

  FileLocation(
      StoreDirectory directory, String name, Path path, FileIdentity identity, Words header) {
    this.directory = directory;
    this.name = name;
    this.identity = identity;
    this.header = header;
    draft = path.equals(directory.pathOf(name)) ? null : path;
  }

  /** Returns the name that the file had when it was last looked for. */
  String name() {
    return name;
  }

  /** Says whether the file has yet to get its name, so that nobody else can see it. */
  boolean isDraft() {
    return draft != null;
  }

  /** Looks for the file, and says whether the store still has it. */
  boolean update() throws IOException {
    while (draft == null && !directory.holds(name, identity)) {
      long state = header.getVolatile(STATE_OFFSET);
      long lastName = header.getVolatile(LAST_NAME_OFFSET);
      int announcement =
          CheckedWord.isIntact(state) ? StateWord.announcement(state) : StateWord.SETTLED;
      boolean left = announcement == StateWord.DELETING || announcement == StateWord.REPLACING;
      String present =
          left && lastName == Header.lastName(name) ? null : directory.nameOf(identity);
      if (present == null && announcement == StateWord.MOVING) {
        present = directory.nameOf(identity); // The rename may have crossed the first search.
      }
      if (present != null) {
        name = present;
      } else if (header.getVolatile(STATE_OFFSET) == state) {
        lastNameWord = lastName;
        lastAnnouncement = left ? announcement : StateWord.SETTLED;
        return false;
      }
    }
    return true;
  }

  /**
   * Opens the file wherever it is now, for some work that is begun again if the file moves. Returns
   * null if the file was deleted or replaced.
   *
   * @throws NoSuchSketchException if it was removed behind the store's back
   */
  public <T> @Nullable T visit(boolean writable, IoFunction<WordFile, T> visit) throws IOException {
    do {
      try (WordFile file = WordFile.open(draft != null ? draft : path(), writable)) {
        if (draft != null || FileIdentity.of(file).equals(identity)) {
          return visit.apply(file);
        }
      } catch (NoSuchFileException e) {
        if (draft != null) {
          throw e;
        }
      }
    } while (update());
    if (lastAnnouncement == StateWord.SETTLED
        && CheckedWord.isIntact(header.getVolatile(STATE_OFFSET))) {
      throw new NoSuchSketchException(
          path()
              + " was moved or removed behind the store's back, so its adds are not kept;"
              + " use the store's delete and replace on sketches that may be open");
    }
    return null;
  }

  /**
   * Returns the name under which to look for the sketch of a file that is gone or unmapped, or null
   * if it is known to have been deleted.
   */
  public @Nullable String nameOfSuccessor() throws IOException {
    if (lastAnnouncement == StateWord.DELETING) {
      return null;
    } else if (lastAnnouncement == StateWord.SETTLED || lastNameWord == Header.lastName(name)) {
      return name;
    }
    // It had moved, unnoticed, to the name under which it was replaced. Or else a late writer has
    // put an expiring filter's clock word over the last name.
    return directory.names().stream()
        .filter(other -> lastNameWord == Header.lastName(other))
        .findAny()
        .orElse(name);
  }

  /** Spares the next call of a handle the search for a successor. */
  public void rememberDeletion() {
    lastAnnouncement = StateWord.DELETING;
  }

  public Path path() {
    return directory.pathOf(name);
  }
}
