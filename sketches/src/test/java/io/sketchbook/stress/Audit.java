package io.sketchbook.stress;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks the store after a round, with no repair but opening it, and leaves it empty. */
final class Audit {
  private Audit() {}

  static void run(Ledger ledger, Path directory) throws IOException {
    try (Seat seat = Seat.take(Crew.AUDITOR, ledger, directory)) {
      // Even a sketch whose creator was killed is whole.
      seat.store().names().forEach(seat.store()::verify);
      ledger.kind().open(seat).audit();

      Stream.concat(
              Stream.of(Workload.LIVE, Workload.MODEL, ReplaceWorkload.STAGED),
              IntStream.range(0, Crew.WRITERS).mapToObj(Workload::sourceOf))
          .forEach(seat.store()::delete);
      requireEmpty(seat.store().directory());
    }
  }

  private static void requireEmpty(Path store) throws IOException {
    List<Path> fixtures =
        Stream.of("", ".lock", ".drafts", ".successors", ".overlay").map(store::resolve).toList();
    Path pendingKeys = store.resolve(".rebuilds"); // They stay for a day after a kill.
    try (Stream<Path> files = Files.walk(store)) {
      List<Path> litter =
          files.filter(file -> !fixtures.contains(file) && !file.startsWith(pendingKeys)).toList();
      if (!litter.isEmpty()) {
        throw new BrokenPromise("litter", litter.toString());
      }
    }
  }
}
