package io.sketchbook.internal.file;

import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the names that files have now, with one scan of the store however many have moved. */
final class NameIndex {
  private final StoreDirectory directory;
  private @Nullable Map<Long, String> byInode;

  NameIndex(StoreDirectory directory) {
    this.directory = directory;
  }

  /** Returns the name of a file, which is probably the one given, or null if the store lacks it. */
  @Nullable String find(String lastKnown, FileIdentity identity) throws IOException {
    return directory.holds(lastKnown, identity) ? lastKnown : search(identity);
  }

  @Nullable String search(FileIdentity identity) throws IOException {
    String name = byInode == null ? null : byInode.get(identity.inode);
    if (name != null && directory.holds(name, identity)) {
      return name;
    } else if (byInode != null && name == null) {
      return null;
    }
    // There has been no scan, or the file has moved or gone since.
    byInode = scan();
    name = byInode.get(identity.inode);
    return name != null && directory.holds(name, identity) ? name : null;
  }

  /** Makes the next search scan again. */
  void forget() {
    byInode = null;
  }

  private Map<Long, String> scan() throws IOException {
    Map<Long, String> names = new HashMap<>();
    for (String name : directory.names()) {
      try {
        names.put(WordFile.inodeOf(directory.pathOf(name)), name);
      } catch (NoSuchFileException expected) {
        // It has just been deleted.
      }
    }
    return names;
  }
}
