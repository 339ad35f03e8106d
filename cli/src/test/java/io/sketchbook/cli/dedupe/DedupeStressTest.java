package io.sketchbook.cli.dedupe;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.MembershipFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.cli.input.RecordBatch;
import io.sketchbook.cli.support.CliTestBase;
import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Commands;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * The command line's runs of docs/stress.md. In each round, waves of {@code dedupe} runs take the
 * same lines in different orders. Every wave but the last is killed, each run at its own moment.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "finds the runs' journals in /proc")
@Tag("slow")
class DedupeStressTest extends CliTestBase {
  /** The last one is large enough to do without claims, and so empty that it does not err. */
  private static final List<String> KINDS =
      List.of(
          "fingerprint-set",
          "scalable-bloom --capacity 1k --fpp 1e-12",
          "fingerprint-set --window 1d",
          "expiring-bloom --capacity 500k --fpp 1e-10 --window 1d",
          "bloom --capacity 500k --fpp 1e-10",
          "bloom --capacity 20M --fpp 1e-5");

  /** A new set that has this many keys is rebuilt a few thousand lines later, among the kills. */
  private static final int EARLIER_KEYS = 40_000;

  private static final int PARTS = 10;
  private static final int LINES_PER_KILL = 20_000;
  private static final int MEAN_LINE_BYTES = 50;

  private enum Output {
    ONE_PIPE,
    ONE_FILE,
    A_FILE_EACH
  }

  /** Where a kill fell, by what its journal held. */
  private enum Phase {
    STARTING,
    ADDING,
    PRINTING,
    OTHER
  }

  private final Random random = new Random(Long.getLong("stress.seed", 1));
  private final Map<Phase, Integer> kills = new EnumMap<>(Phase.class);
  private final List<ChildJvm> runs = new ArrayList<>();
  private int lines;
  private long repeats;

  @AfterEach
  void endRuns() throws IOException {
    for (ChildJvm run : runs) {
      run.close();
    }
    runs.clear();
  }

  @Test
  void shortRun() throws Exception {
    stress(/* totalKills= */ 6, /* seats= */ 2, /* waves= */ 1);
  }

  @Test
  @Tag("stress")
  void longRun() throws Exception {
    stress(
        Integer.getInteger("stress.kills", 1000),
        Integer.getInteger("stress.seats", 4),
        /* waves= */ 5);
    assertThat(kills).containsOnlyKeys(Phase.values());
  }

  private void stress(int totalKills, int seats, int waves) throws Exception {
    lines = seats * waves * LINES_PER_KILL;
    for (int part = 0; part < PARTS; part++) {
      IntStream numbers = IntStream.range(part * lines / PARTS, (part + 1) * lines / PARTS);
      Files.write(directory.resolve("part" + part), numbers.mapToObj(n -> line(n)).toList());
    }
    int round = 0;
    for (; kills.values().stream().mapToInt(count -> count).sum() < totalKills; round++) {
      String kind = KINDS.get(round % KINDS.size());
      Output output = Output.values()[(round + round / KINDS.size()) % Output.values().length];
      run("create " + kind + " seen --seed " + random.nextInt(1000)).succeeds();
      if (kind.startsWith("fingerprint-set")) {
        run("add seen", urls(0, EARLIER_KEYS)).succeeds();
      }
      play(output, seats, waves);
      audit("round %d, %s into %s".formatted(round + 1, kind, output), seats * waves);
      run("delete seen").succeeds();
    }
    System.out.printf(
        "dedupe: %d rounds of %d lines, kills %s, %d repeats%n", round, lines, kills, repeats);
  }

  @SuppressWarnings("try") // The pipe is only held open, so that its reader outlasts each wave.
  private void play(Output output, int seats, int waves) throws Exception {
    if (output != Output.ONE_PIPE) {
      playWaves(output, seats, waves);
      return;
    }
    Path pipe = directory.resolve("pipe");
    Commands.run(List.of("mkfifo", pipe.toString()));
    Process reader =
        new ProcessBuilder("cat", pipe.toString())
            .redirectOutput(directory.resolve("out").toFile())
            .start();
    try (OutputStream held = new FileOutputStream(pipe.toFile())) {
      playWaves(output, seats, waves);
    }
    assertThat(reader.waitFor()).isZero();
    Files.delete(pipe);
  }

  private void playWaves(Output output, int seats, int waves) throws Exception {
    for (int wave = 0; wave < waves; wave++) {
      startWave(output, seats);
      killWave();
      endRuns();
    }
    startWave(output, seats);
    release();
    for (ChildJvm run : runs) {
      run.finish();
    }
    endRuns();
  }

  /** Each run waits for the end of its standard input, so that all take the files together. */
  private void startWave(Output output, int seats) throws IOException {
    for (int seat = 0; seat < seats; seat++) {
      List<String> arguments = new ArrayList<>(List.of("dedupe", "seen", "-"));
      IntStream.range(0, PARTS).forEach(part -> arguments.add("part" + part));
      Collections.shuffle(arguments.subList(3, arguments.size()), random);
      String target =
          switch (output) {
            case ONE_PIPE -> "pipe";
            case ONE_FILE -> "out";
            case A_FILE_EACH -> "out" + seat;
          };
      runs.add(startIn("exec \"$@\" >>" + target, List.of(), arguments.toArray()));
    }
  }

  private void killWave() throws Exception {
    if (random.nextInt(4) == 0) {
      // When one run has its journal, the others are about to make theirs, or just have.
      awaitJournal(runs.get(0));
      runs.remove(runs.size() - 1).close();
      kills.merge(Phase.STARTING, 1, Integer::sum);
    }
    List<Path> journals = new ArrayList<>();
    for (ChildJvm run : runs) {
      journals.add(awaitJournal(run));
    }
    release();
    for (int i = 0; i < runs.size(); i++) {
      ChildJvm run = runs.get(i);
      awaitRandomMoment(run);
      run.kill();
      assertThat(run.errors()).isEmpty();
      if (run.exitStatus() != 0) {
        kills.merge(phaseOf(journals.get(i)), 1, Integer::sum);
      }
    }
  }

  /** Goes by the output, to suit any machine, and then by the clock, to fall between two prints. */
  private void awaitRandomMoment(ChildJvm run) throws Exception {
    long goal = bytesPrinted() + random.nextInt(LINES_PER_KILL * MEAN_LINE_BYTES / 2);
    while (bytesPrinted() < goal && run.process().isAlive()) {
      Thread.sleep(1);
    }
    LockSupport.parkNanos(random.nextInt(10_000_000));
  }

  private long bytesPrinted() throws IOException {
    return Directories.list(directory, "out", "").stream()
        .mapToLong(output -> output.toFile().length())
        .sum();
  }

  private void release() throws IOException {
    for (ChildJvm run : runs) {
      run.process().getOutputStream().close();
    }
  }

  private static Path awaitJournal(ChildJvm run) throws Exception {
    while (run.process().isAlive()) {
      for (Path descriptor :
          Directories.list(Path.of("/proc/" + run.process().pid(), "fd"), "", "")) {
        try {
          Path file = Files.readSymbolicLink(descriptor);
          if (file.toString().endsWith(".run")) {
            return file;
          }
        } catch (NoSuchFileException expected) {
          // The descriptor has just been closed.
        }
      }
      Thread.sleep(10);
    }
    throw new AssertionError("a run ended early: " + run.errors());
  }

  private Phase phaseOf(Path journal) throws IOException {
    try (SketchStore store = SketchStore.openReadOnly(store())) {
      MembershipFilter filter = store.open("seen", MembershipFilter.class);
      LongBuffer hashes =
          ByteBuffer.wrap(Files.readAllBytes(journal))
              .order(ByteOrder.LITTLE_ENDIAN)
              .asLongBuffer();
      if (!hashes.hasRemaining()) {
        return Phase.OTHER;
      }
      return IntStream.range(0, hashes.limit())
              .mapToLong(hashes::get)
              .allMatch(filter::mightContainHash)
          ? Phase.PRINTING
          : Phase.ADDING;
    } catch (NoSuchFileException collected) {
      return Phase.OTHER;
    }
  }

  private void audit(String round, int killed) throws IOException {
    BitSet seen = new BitSet();
    List<String> printed = new ArrayList<>();
    for (Path output : Directories.list(directory, "out", "")) {
      printed.addAll(Files.readAllLines(output));
      Files.delete(output);
    }
    for (String line : printed) {
      int number = line.matches("\\d{7} .*") ? Integer.parseInt(line.substring(0, 7)) : 0;
      assertThat(line.equals(line(number)))
          .as("broken promise: torn line: %.80s in %s", line, round)
          .isTrue();
      seen.set(number);
    }
    assertThat(lines - seen.cardinality()).as("broken promise: lost line: in %s", round).isZero();
    // A kill repeats at most a batch and what the pipe held, which is fewer lines than a batch.
    assertThat(printed.size() - lines)
        .as("broken promise: repeated line: in %s", round)
        .isLessThanOrEqualTo(killed * 2 * RecordBatch.CAPACITY);
    assertThat(journalFiles()).as("broken promise: litter: in %s", round).containsExactly("lock");
    assertThat(sketchFiles(store()))
        .as("broken promise: litter: in %s", round)
        .containsExactly("seen.sketch");
    repeats += printed.size() - lines;
  }

  /** One line in 500 is longer than a pipe takes in one piece. */
  private static String line(int number) {
    return String.valueOf(10_000_000 + number).substring(1)
        + " "
        + "-".repeat(number % 500 == 0 ? 5000 : 10 + number % 40)
        + "$";
  }
}
