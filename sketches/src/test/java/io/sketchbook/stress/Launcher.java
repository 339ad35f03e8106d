package io.sketchbook.stress;

import io.sketchbook.SketchStore;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.ClassArchive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts workers as cheaply as it can, on each mapping in turn. */
final class Launcher {
  /** A store that a worker reads before it says that it is up. */
  static final String WARM_UP = "warm-up";

  private final Path directory;
  private final List<List<String>> flagsByMapping = new ArrayList<>();
  private int launched;

  Launcher(Path directory) {
    this.directory = directory;
    ChildJvm.mappings().forEach(flags -> flagsByMapping.add(new ArrayList<>(flags)));
    try (SketchStore store = SketchStore.open(directory.resolve(WARM_UP))) {
      store.bloom("filter", 1000, 0.01);
    }
  }

  /** Spends some seconds on class-data archives, from which later workers start sooner. */
  void archiveClasses() throws IOException {
    for (List<String> flags : flagsByMapping) {
      flags.addAll(ClassArchive.create(flags, Launcher.class, directory));
    }
  }

  /** The rehearsal: plays a round of each kind alone, to load all that a worker will need. */
  public static void main(String[] arguments) throws IOException {
    Path stage = Path.of(arguments[0]);
    Ledger ledger = new Ledger(stage);
    for (Kind kind : Kind.values()) {
      ledger.begin(1, kind, 0);
      Worker.play(0, ledger, stage);
      Audit.run(ledger, stage);
    }
  }

  ChildJvm start(int seat) throws IOException {
    List<String> flags = new ArrayList<>(flagsByMapping.get(launched++ % flagsByMapping.size()));
    flags.add("-Xmx48m");
    if (!Crew.isLongLived(seat)) {
      flags.add("-XX:TieredStopAtLevel=1");
    }
    return ChildJvm.start(flags, Worker.class, directory, seat);
  }
}
