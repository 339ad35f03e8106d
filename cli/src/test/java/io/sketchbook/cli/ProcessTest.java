package io.sketchbook.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.input.Chunk;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only real processes show: pipes, signals, locks and locales. */
@Timeout(value = 45, threadMode = ThreadMode.SEPARATE_THREAD)
class ProcessTest extends CliTestBase {
  private static final int LINES = 100_000;

  private final List<ChildJvm> children = new ArrayList<>();

  @AfterEach
  void endChildren() throws IOException {
    for (ChildJvm child : children) {
      child.close();
    }
  }

  @Test
  void twoAtOncePrintEachLineOnceBetweenThem() throws Exception {
    Path input = file("input", urls(0, LINES));
    // Each answers a line first, so that both are running when the file's turn comes.
    List<ChildJvm> both =
        List.of(start("dedupe", "seen", "-", input), start("dedupe", "seen", "-", input));
    for (ChildJvm child : both) {
      echo(child, "from " + child.process().pid());
    }
    List<CompletableFuture<List<String>>> outputs = new ArrayList<>();
    for (ChildJvm child : both) {
      child.process().getOutputStream().close();
      outputs.add(
          CompletableFuture.supplyAsync(() -> rest(child), task -> new Thread(task).start()));
    }
    assertThat(outputs.stream().flatMap(output -> output.join().stream()).sorted().toList())
        .isEqualTo(urls(0, LINES).lines().sorted().toList());
    for (ChildJvm child : both) {
      endsQuietly(child);
    }
    assertThat(run("dedupe seen " + input).succeeds()).isEmpty();
  }

  @Test
  void afterKillTheNextRunPrintsWhatWasClaimedButNotWhileItsOwnerLives() throws Exception {
    Path input = file("input", urls(0, LINES));
    // A chunk is larger than a pipe, so the child is now stuck in printing its first.
    ChildJvm victim = start("dedupe", "seen", input);
    victim.expect(urls(0, 1).strip());
    assertThat(run("dedupe seen " + input).succeeds()).isEqualTo(urls(Chunk.CAPACITY, LINES));
    victim.kill();

    // Neither a run that never meets the lines, nor one that meets them late, is in the way.
    ChildJvm bystander = start("dedupe", "seen");
    echo(bystander, "hello");
    assertThat(run("dedupe seen " + input).succeeds()).isEqualTo(urls(0, Chunk.CAPACITY));
    bystander.send(urls(0, 1).strip());
    echo(bystander, "goodbye");
  }

  @Test
  void aRunPaysTheDebtsOfOneThatDiesBesideIt() throws Exception {
    ChildJvm survivor = start("dedupe", "seen");
    echo(survivor, "hello");
    ChildJvm victim = start("dedupe", "seen", file("input", urls(0, Chunk.CAPACITY)));
    victim.expect(urls(0, 1).strip());
    victim.kill();
    Thread.sleep(Debts.LOOK_INTERVAL.toMillis());
    survivor.send(urls(4000, 4001) + "goodbye");
    survivor.expect(urls(4000, 4001).strip());
  }

  @Test
  void aRunWhoseStagedSketchGoesLiveLeavesItsDebtsThere() throws Exception {
    run("dedupe live").succeeds();
    ChildJvm child = start("dedupe", "staged");
    echo(child, "a");
    run("replace live staged").succeeds();
    echo(child, "b");
    child.process().getInputStream().close();
    child.send("c");
    assertThat(child.exitStatus()).isEqualTo(2);
    assertThat(run("dedupe live", "a\nb\nc\n").succeeds()).isEqualTo("c\n");
    assertThat(journalFiles()).containsExactly("lock");
  }

  @Test
  void aClosedPipeEndsCheckQuietlyThoughInputGoesOn() throws Exception {
    run("dedupe seen", "a\n").succeeds();
    ChildJvm child = start("check", "seen");
    echo(child, "a");
    child.process().getInputStream().close();
    child.send("a");
    endsQuietly(child);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSignalClosesTheSketchWhetherItIsIdleOrBusy(boolean busy) throws Exception {
    ChildJvm child = start("dedupe", "seen");
    echo(child, "a");
    assertThat(writerMark()).isNotEqualTo(CheckedWord.ZERO);
    if (busy) {
      child.send("a\n".repeat(1_000_000));
    }
    child.signal("TERM");
    assertThat(child.exitStatus()).isEqualTo(128 + 15);
    assertThat(child.errors()).isEmpty();
    assertThat(writerMark()).isEqualTo(CheckedWord.ZERO);
  }

  @Test
  void recordsOfASlowPipeArePrintedAsTheyCome() throws Exception {
    ChildJvm child = start("dedupe", "seen", "--csv-column", "k");
    OutputStream pipe = child.process().getOutputStream();
    pipe.write("\ufeff".getBytes(UTF_16LE));
    for (String line : List.of("k,v", "a,1", "b,\"2\"")) {
      pipe.write((line + "\r\n").getBytes(UTF_16LE));
      pipe.flush();
      child.expect(line);
    }
    pipe.close();
    endsQuietly(child);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-", "/dev/stdin"})
  void aSnapshotIsRestoredFromAPipe(String file) throws Exception {
    run("dedupe s --capacity 1k", "a\n").succeeds();
    ChildJvm child = start("restore", "copy", file);
    try (OutputStream pipe = child.process().getOutputStream()) {
      run("snapshot s", InputStream.nullInputStream(), pipe).succeeds();
    }
    endsQuietly(child);
    assertThat(run("check copy", "a\nb\n").succeeds()).isEqualTo("a\n");
  }

  @Test
  void keysAndReportsAreUtf8UnderTheCLocale() throws Exception {
    run("dedupe 방문자").succeeds();
    run("dedupe s", "홍길동\n".getBytes(UTF_8)).succeeds();
    ChildJvm check = start("check", "s");
    ChildJvm list = start("list");
    echo(check, "홍길동");
    assertThat(list.finish()).anyMatch(line -> line.startsWith("방문자 "));
    endsQuietly(list);
  }

  @Test
  void aNameThatTheLocaleGarbledIsRefused() {
    run("dedupe \ufffd\ufffd").failsWith("LC_ALL=C.UTF-8");
  }

  private long writerMark() throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(store().resolve("seen.sketch")))
        .order(ByteOrder.LITTLE_ENDIAN)
        .getLong(Header.WRITER_MARK_OFFSET);
  }

  private ChildJvm start(Object... arguments) throws IOException {
    Map<String, String> environment = Map.of("LC_ALL", "C", "SKETCHBOOK_STORE", store().toString());
    List<String> flags =
        Stream.concat(ChildJvm.mapping(0).stream(), Stream.of("-XX:TieredStopAtLevel=1")).toList();
    ChildJvm child = ChildJvm.start(environment, flags, Main.class, arguments);
    children.add(child);
    return child;
  }

  private static void echo(ChildJvm child, String line) throws IOException {
    child.send(line);
    child.expect(line);
  }

  private static List<String> rest(ChildJvm child) {
    return child.process().inputReader(UTF_8).lines().toList();
  }

  private static void endsQuietly(ChildJvm child) throws Exception {
    assertThat(child.exitStatus()).isZero();
    assertThat(child.errors()).isEmpty();
  }
}
