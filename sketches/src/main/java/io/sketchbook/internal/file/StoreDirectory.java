package io.sketchbook.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.format.KeyHash;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.offheap.Drafts;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.LocalFileSystems;
import io.sketchbook.offheap.LockFile;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where things are in a store's directory: the sketches, the drafts and the numbered locks. A
 * read-only store has neither of the last two.
 *
 * <p>Locks are taken in this order: writers, draft, upkeep, names.
 */
public final class StoreDirectory {
  /** Held for every change of what a name stands for. */
  public static final long NAMES_LOCK = 0;

  private static final String LOCK_FILE = ".lock";
  private static final int LOCK_CLASS_SHIFT = 56;

  /** A process shows a fact by locking any one byte of a range of this length. */
  private static final long DECLARATION_RANGE = 1L << 32;

  private static final long WRITERS_WITHOUT_LOCKS = lockNumber(5, 0);

  private record Writing(LockFile locks, Drafts drafts, boolean hugePages, boolean durable) {}

  private static final String SUCCESSORS = ".successors";

  public final BackgroundWork background = new BackgroundWork();
  private final Path root;
  private final @Nullable Writing writing;
  private final @Nullable OverlayBell overlayBell;
  private final Map<Long, LockFile.Lock> declarations = new HashMap<>();
  private boolean closed;

  private StoreDirectory(Path root, @Nullable Writing writing) {
    overlayBell =
        LocalFileSystems.isWritableOverlay(root) ? new OverlayBell(root.resolve(".overlay")) : null;
    this.root = root;
    this.writing = writing;
  }

  public static StoreDirectory openReadOnly(Path path) throws IOException {
    Path root = path.toRealPath();
    if (!Files.isDirectory(root)) {
      throw new IOException("it is not a directory");
    }
    return new StoreDirectory(root, null);
  }

  public static StoreDirectory open(Path path, boolean hugePages) throws IOException {
    LocalFileSystems.require(path);
    createDurably(path.toAbsolutePath());
    return open(path, hugePages, true);
  }

  /** Opens a directory that exists, for a store that need not survive its process. */
  public static StoreDirectory openWithoutSyncs(Path path) throws IOException {
    LocalFileSystems.require(path);
    return open(path, false, false);
  }

  private static StoreDirectory open(Path path, boolean hugePages, boolean durable)
      throws IOException {
    Path root = path.toRealPath();
    LockFile locks = LockFile.open(root.resolve(LOCK_FILE));
    try {
      Drafts drafts = new Drafts(root.resolve(".drafts"), locks);
      drafts.sweep();
      StoreDirectory opened =
          new StoreDirectory(root, new Writing(locks, drafts, hugePages, durable));
      new Catalog(opened).sweepSuccessors();
      return opened;
    } catch (IOException | RuntimeException e) {
      locks.close();
      throw e;
    }
  }

  /** Creates a directory and its parents, such that they survive power loss. */
  private static void createDurably(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDurably(parent);
      Files.createDirectories(directory);
      WordFile.sync(parent);
    }
  }

  /** Held while a file is built for this name. */
  static long draftLock(String name) {
    return lockNumber(1, KeyHash.of(name.getBytes(UTF_8)));
  }

  /** Shared by all who have the file open for writing. */
  public static long writersLock(FileIdentity file) {
    return lockNumber(2, file.inode ^ file.id);
  }

  /** Held while the file grows, or a part of it is wiped. */
  static long upkeepLock(FileIdentity file) {
    return lockNumber(3, file.inode ^ file.id);
  }

  /** Held while a successor is built, until a header names it. */
  static long successorLock(long id) {
    return lockNumber(6, id);
  }

  private static long lockNumber(long lockClass, long id) {
    return (lockClass << LOCK_CLASS_SHIFT) | (id & ((1L << LOCK_CLASS_SHIFT) - 1));
  }

  public Path root() {
    return root;
  }

  /** Returns null unless the store is on an overlayfs that can be written to. */
  @Nullable OverlayBell overlayBell() {
    return overlayBell;
  }

  /** For a writer that has changed a state word: returns once no reader can have missed that. */
  void awaitReaders() throws IOException {
    if (overlayBell != null) {
      overlayBell.ring();
    }
  }

  /** Tells all processes, until this store is closed, that a boot id is of the present boot. */
  void vouchFor(long boot) throws IOException {
    declare(bootRange(boot));
  }

  boolean isVouchedFor(long boot) {
    try {
      return isDeclared(bootRange(boot));
    } catch (FileSystemException forbidden) {
      return false;
    } catch (IOException e) {
      throw FileErrors.cannot("check the locks of", root, e);
    }
  }

  /**
   * Tells all processes, until this store is closed, that a free lock does not rule out a writer.
   */
  void declareWritersWithoutLocks() throws IOException {
    declare(WRITERS_WITHOUT_LOCKS);
  }

  /**
   * Tells all processes, until the result is released, that a free lock does not rule out a writer.
   */
  LockFile.Lock declareWriterWithoutLock() throws IOException {
    return lockAnyByteOf(WRITERS_WITHOUT_LOCKS);
  }

  public boolean mayHaveWritersWithoutLocks() throws IOException {
    return isDeclared(WRITERS_WITHOUT_LOCKS);
  }

  public boolean isWritable() {
    return writing != null;
  }

  public void requireWritable() {
    writing();
  }

  public LockFile locks() {
    return writing().locks();
  }

  Drafts drafts() {
    return writing().drafts();
  }

  boolean isDurable() {
    return writing == null || writing.durable();
  }

  void sync(Path path) throws IOException {
    if (isDurable()) {
      WordFile.sync(path);
    }
  }

  void sync(WordFile file) throws IOException {
    if (isDurable()) {
      file.sync();
    }
  }

  /** Creates a directory inside the store, and its parents. */
  void create(Path directory) throws IOException {
    if (isDurable()) {
      createDurably(directory);
    } else {
      Files.createDirectories(directory);
    }
  }

  boolean writesHugePages() {
    return writing().hugePages();
  }

  public Path pathOf(String name) {
    return root.resolve(SketchNames.toPath(name));
  }

  Path successorPath(long id) {
    return root.resolve(SUCCESSORS).resolve(HexFormat.of().toHexDigits(id));
  }

  List<Long> successorIds() {
    String[] names = root.resolve(SUCCESSORS).toFile().list();
    return Stream.of(names == null ? new String[0] : names)
        .filter(name -> name.matches("[0-9a-f]{16}"))
        .map(HexFormat::fromHexDigitsToLong)
        .toList();
  }

  /**
   * Returns the name of the file into which this one's sketch was rebuilt, or null if there is
   * none.
   */
  public @Nullable String nameOfHeir(FileIdentity ancestor, String lastKnown) throws IOException {
    if (hasFileId(lastKnown, ancestor.id)) {
      return lastKnown;
    }
    for (String name : names()) {
      if (hasFileId(name, ancestor.id)) {
        return name;
      }
    }
    return null;
  }

  /** Returns what errors call the sketch of this name. */
  public String describe(String name) {
    return "'" + name + "' (" + pathOf(name) + ")";
  }

  public boolean has(String name) {
    return Files.exists(pathOf(name));
  }

  public boolean holds(String name, FileIdentity identity) throws IOException {
    try (WordFile file = WordFile.open(pathOf(name), false)) {
      return FileIdentity.of(file).equals(identity);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Searches the whole store for the name that a file has now. */
  public @Nullable String nameOf(FileIdentity identity) throws IOException {
    return new NameIndex(this).search(identity);
  }

  public List<String> names() throws IOException {
    List<String> names = new ArrayList<>();
    collectNames(root, names);
    return names;
  }

  public NoSuchSketchException missing(String name) {
    return new NoSuchSketchException(
        "the store " + root + " has no sketch named '" + name + "'; create it first");
  }

  public synchronized void close() throws IOException {
    if (writing != null) {
      for (LockFile.Lock declaration : declarations.values()) {
        declaration.release();
      }
      closed = true;
      writing.locks().close();
    }
  }

  private boolean hasFileId(String name, long id) throws IOException {
    try {
      return (Headers.word(pathOf(name), Header.FILE_ID_OFFSET) & CheckedWord.VALUE_MASK) == id;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private static long bootRange(long boot) {
    return lockNumber(4, KeyHash.of(boot) & -DECLARATION_RANGE);
  }

  private synchronized void declare(long range) throws IOException {
    if (!closed && !declarations.containsKey(range)) {
      declarations.put(range, lockAnyByteOf(range));
    }
  }

  private LockFile.Lock lockAnyByteOf(long range) throws IOException {
    return locks().acquire(range + ThreadLocalRandom.current().nextLong(DECLARATION_RANGE), false);
  }

  private boolean isDeclared(long range) throws IOException {
    return LockFile.isAnyTaken(root.resolve(LOCK_FILE), range, DECLARATION_RANGE);
  }

  private void collectNames(Path directory, List<String> names) throws IOException {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
      for (Path entry : entries) {
        String name = SketchNames.fromPath(root.relativize(entry).toString());
        if (name != null) {
          names.add(name);
        } else if (SketchNames.continuesInside(entry.getFileName().toString())) {
          try {
            collectNames(entry, names);
          } catch (NoSuchFileException | NotDirectoryException expected) {
            // Its last sketch has just been deleted, or it is a file that a user left there.
          }
        }
      }
    }
  }

  private Writing writing() {
    if (writing == null) {
      throw new UnsupportedOperationException(
          "the store " + root + " is open for reading only; use SketchStore.open to change it");
    }
    return writing;
  }
}
