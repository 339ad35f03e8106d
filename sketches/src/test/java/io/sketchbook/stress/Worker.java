package io.sketchbook.stress;

import io.sketchbook.SketchStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The main class of a child: plays every round that the ledger opens, until it is killed. */
final class Worker {
  private Worker() {}

  public static void main(String[] arguments) throws IOException {
    Path directory = Path.of(arguments[0]);
    int seat = Integer.parseInt(arguments[1]);
    Ledger ledger = new Ledger(directory);
    // Loads most of the library now, while no round has to wait for that.
    try (SketchStore store = SketchStore.openReadOnly(directory.resolve(Launcher.WARM_UP))) {
      store.names().forEach(store::verify);
    }
    Path thread = Files.readSymbolicLink(Path.of("/proc/thread-self"));
    ledger.threadId.set(seat, Long.parseLong(thread.getFileName().toString()));

    ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
    for (long played = 0; parent.isAlive(); LockSupport.parkNanos(1_000_000)) {
      if (ledger.round.get(0) > played) {
        // Said before the round is read again, so the parent either waits for us or has closed it.
        ledger.playing.set(seat, 1);
        long round = ledger.round.get(0);
        if (round > played) {
          play(seat, ledger, directory);
          played = round;
        }
        ledger.playing.set(seat, 0);
      }
    }
  }

  static void play(int number, Ledger ledger, Path directory) {
    try (Seat seat = Seat.take(number, ledger, directory)) {
      if (number == Crew.READER) {
        read(seat);
      } else {
        write(seat);
      }
    }
  }

  private static void write(Seat seat) {
    Ledger.Column steps = seat.ledger().steps;
    Kind kind = seat.ledger().kind();
    Workload<?> workload = kind.open(seat);
    for (long step = steps.getAndAdd(0, 1); step < kind.steps; step = steps.getAndAdd(0, 1)) {
      workload.write((int) step);
      if (workload.random.nextInt(16) == 0) {
        workload.read();
      }
    }
  }

  /** Goes on until the last writer has closed the store. */
  private static void read(Seat seat) {
    Ledger ledger = seat.ledger();
    Workload<?> workload = null;
    while (ledger.hasStepsLeft() || ledger.playing.sum() > 1) {
      if (workload != null) {
        workload.read();
      } else if (seat.store().names().contains(Workload.LIVE)) {
        workload = ledger.kind().open(seat);
      } else {
        LockSupport.parkNanos(100_000);
      }
    }
  }
}
