package io.sketchbook.internal.file;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Successors;
import io.sketchbook.offheap.Drafts;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/**
 * Keeps the successors of a sketch as files in {@code .successors}, and promotes one by renaming it
 * over the sketch's file.
 *
 * <p>A successor has its predecessor's file id, which tells it from a replacement. Its zeros are
 * not synced when it is made: a power loss leaves them as holes, and until the promotion every
 * synced key is still in an earlier file or was synced with the whole chain.
 */
final class SuccessorFiles implements Successors {
  private static final long STEP_BYTES = 4 << 20;

  private static final Duration LINGER = Duration.ofMillis(50);

  /** How many times its own size a chain needs free, so that lingering never fills the disk. */
  private static final int SPARE_SPACE = 8;

  private final SketchFile file;
  private final StoreDirectory directory;

  /** A chain opens each successor once, unless damage has closed it into a ring. */
  private final Set<Long> mapped = ConcurrentHashMap.newKeySet();

  SuccessorFiles(SketchFile file) {
    this.file = file;
    directory = file.directory;
  }

  @Override
  public Link open(long id) {
    Path path = directory.successorPath(id);
    if (mapped.contains(id)) {
      throw file.damaged("its chain of successors comes back to " + path);
    }
    try (WordFile opened = WordFile.open(path, file.writable)) {
      Layout layout = Headers.read(opened, Header.allocate());
      if (layout.kind() != file.layout.kind() || FileIdentity.of(opened).id != file.identity.id) {
        throw file.damaged("its successor " + path + " belongs to another sketch");
      }
      Link link = new Link(id, layout, file.mapMore(opened, 0, layout.byteSize()));
      mapped.add(id);
      return link;
    } catch (NoSuchFileException e) {
      if (!FileErrors.call("check", file.path, file::isStillFound)) {
        file.demandCheck();
        throw new UnmappedException();
      }
      throw file.damaged("it was in mid-rebuild, and " + path + " is missing");
    } catch (IOException e) {
      throw FileErrors.cannot("open", path, e);
    }
  }

  @Override
  public void append(Words link, Layout layout, Consumer<Words> prepare, DoubleConsumer progress) {
    file.requireLive();
    long id = Header.successorId(ThreadLocalRandom.current().nextLong());
    FileErrors.run(
        "grow",
        file.location.path(),
        () ->
            directory
                .drafts()
                .build(
                    StoreDirectory.successorLock(id),
                    draft -> {
                      format(draft, layout, prepare);
                      writeBlocks(draft, link, progress);
                      return publish(draft, id, link);
                    }));
  }

  @Override
  public long memoryId() {
    return WriterMark.mayHaveLostAdds(file) ? 0 : WriterMark.ofThisBoot();
  }

  @Override
  public boolean isMemoryId(long id) {
    return id == WriterMark.ofThisBoot() && id == memoryId();
  }

  @Override
  public boolean linger(long chainBytes) {
    return directory.isDurable()
        && directory.root().toFile().getUsableSpace() / SPARE_SPACE > chainBytes
        && directory.background.pause(LINGER)
        && !file.mapping.isRetired();
  }

  @Override
  public void promote(long id) {
    FileErrors.run(
        "rebuild",
        file.location.path(),
        () -> {
          Path path = directory.successorPath(id);
          List<Path> passed = chainOf(directory, file.words.getVolatile(Header.SUCCESSOR_OFFSET));
          try (WordFile heir = WordFile.open(path, true);
              Words header = heir.map(0, Header.LENGTH)) {
            header.setPlain(Header.WRITER_MARK_OFFSET, WriterMark.ofThisBoot());
            header.setPlain(Header.LIMITS_OFFSET, file.words.getVolatile(Header.LIMITS_OFFSET));
            handOver(header);
            sync(id);
            if (new Catalog(directory).promote(file, path)) {
              handOver(header); // Again, for what came during the sync.
              for (Path earlier : passed.subList(0, Math.max(0, passed.indexOf(path)))) {
                Files.deleteIfExists(earlier);
              }
              clearNeedlessMark();
            }
          }
        });
  }

  @Override
  public void inBackground(Runnable work) {
    directory.background.start(
        file.mapping,
        () -> {
          try {
            work.run();
          } finally {
            FileErrors.run("rebuild", file.location.path(), this::resumeInHeir);
          }
        });
  }

  /** A rebuild that began during a promotion is the heir's, which may never get another add. */
  private void resumeInHeir() throws IOException {
    if (!file.isStillFound()
        && Headers.word(directory.pathOf(file.name()), Header.SUCCESSOR_OFFSET) != 0) {
      file.resumeRebuildInHeir();
    }
  }

  /** Syncs the successors, mapped or not. One that is gone has been promoted or deleted. */
  void sync() throws IOException {
    sync(file.words.getVolatile(Header.SUCCESSOR_OFFSET));
  }

  /**
   * Syncs the files into which a sketch was rebuilt from one that has left the store, or is
   * unmapped.
   */
  static void syncHeir(StoreDirectory directory, FileIdentity ancestor, String lastName)
      throws IOException {
    while (true) {
      String name = directory.nameOfHeir(ancestor, lastName);
      try {
        if (name != null) {
          syncWithSuccessors(directory, directory.pathOf(name));
          directory.sync(directory.pathOf(name).resolveSibling("."));
        }
        return;
      } catch (NoSuchFileException expected) {
        // It has moved on again.
      }
    }
  }

  /** Syncs a file and its chain, and again if a successor takes its name meanwhile. */
  static void syncWithSuccessors(StoreDirectory directory, Path path) throws IOException {
    long inode;
    do {
      inode = WordFile.inodeOf(path);
      directory.sync(path);
      for (Path successor : chainOf(directory, Headers.word(path, Header.SUCCESSOR_OFFSET))) {
        try {
          directory.sync(successor);
        } catch (NoSuchFileException expected) {
          // It has just been promoted.
        }
      }
    } while (WordFile.inodeOf(path) != inode);
  }

  private void sync(long firstId) throws IOException {
    for (Path path : chainOf(directory, firstId)) {
      try (WordFile successor = WordFile.open(path, false)) {
        file.writeBack.sync(successor);
      } catch (NoSuchFileException expected) {
        // The caller goes on to find that the file has left the store.
      }
    }
  }

  /** Returns the files of a chain, from the one with this id on, as far as they exist. */
  static List<Path> chainOf(StoreDirectory directory, long firstId) throws IOException {
    List<Path> chain = new ArrayList<>();
    try {
      for (long id = firstId; id != 0 && !chain.contains(directory.successorPath(id)); ) {
        Path path = directory.successorPath(id);
        id = Headers.word(path, Header.SUCCESSOR_OFFSET);
        chain.add(path);
      }
    } catch (NoSuchFileException expected) {
      // The chain ends here.
    }
    return chain;
  }

  /** Under the lock on names: removes the successors that no sketch leads to. */
  static void sweep(StoreDirectory directory) throws IOException {
    Set<Path> orphans = new HashSet<>();
    for (long id : directory.successorIds()) {
      // Its builder holds the lock until a header names it.
      directory
          .locks()
          .ifFree(StoreDirectory.successorLock(id), () -> orphans.add(directory.successorPath(id)));
    }
    for (String name : orphans.isEmpty() ? List.<String>of() : directory.names()) {
      try {
        chainOf(directory, Headers.word(directory.pathOf(name), Header.SUCCESSOR_OFFSET))
            .forEach(orphans::remove);
      } catch (IOException unreadable) {
        return; // It may lead to any of them.
      }
    }
    for (Path orphan : orphans) {
      Files.deleteIfExists(orphan);
    }
  }

  /** Syncs the first page and the length, while that is quick. */
  private void format(WordFile draft, Layout layout, Consumer<Words> prepare) throws IOException {
    draft.writeHugePages(directory.writesHugePages());
    draft.requireSpace(layout.byteSize());
    draft.writeZeros(layout.byteSize() - 1, layout.byteSize());
    draft.writeZeros(0, PREPARED_BYTES);
    draft.write(0, Header.identify(Header.encode(layout), file.identity.id, draft.inode()));
    try (Words firstPage = draft.map(0, PREPARED_BYTES)) {
      prepare.accept(firstPage);
    }
    directory.sync(draft);
  }

  /** A hole would crash an add on a full disk. Stops early if a rival has been quicker. */
  private static void writeBlocks(WordFile draft, Words link, DoubleConsumer progress)
      throws IOException {
    long length = draft.length();
    for (long start = PREPARED_BYTES;
        start < length && link.getVolatile(Header.SUCCESSOR_OFFSET) == 0; ) {
      long end = Math.min(length, (start + STEP_BYTES) / STEP_BYTES * STEP_BYTES);
      progress.accept((double) start / length);
      draft.writeZeros(start, end);
      start = end;
    }
  }

  private boolean publish(WordFile draft, long id, Words link) throws IOException {
    Path path = directory.successorPath(id);
    directory.create(path.resolveSibling(".").normalize());
    boolean isNamed = false;
    try {
      directory.sync(Drafts.publish(draft.path(), path));
      isNamed = link.compareAndSet(Header.SUCCESSOR_OFFSET, 0, id);
    } finally {
      if (!isNamed) {
        Files.deleteIfExists(path);
      }
    }
    if (isNamed && !file.isStillFound()) {
      new Catalog(directory).sweepSuccessors(); // The sketch may have been deleted meanwhile.
    }
    return isNamed;
  }

  /** Gives the heir the flags that only the first file of a chain records. */
  private void handOver(Words heir) {
    boolean lostAdds = WriterMark.mayHaveLostAdds(file);
    int flags = ((int) file.state() & StateWord.KEY_FORMS) | (lostAdds ? StateWord.LOST_ADDS : 0);
    Host.tryUpdateState(heir, state -> StateWord.with(state, flags));
  }

  /** The heir is marked in case a writer comes. If none has, nobody else would clear that. */
  private void clearNeedlessMark() throws IOException {
    if (WriterMark.of(file) == WriterMark.NONE) {
      MappedFile mapping = new MappedFile(MappedFile.Use.CONFINED);
      try (WordFile opened = WordFile.open(file.location.path(), true)) {
        WriterMark.clearUnlessInUse(SketchFile.map(directory, file.name(), opened, true, mapping));
      } finally {
        mapping.unmap();
      }
    }
  }
}
