package io.sketchbook.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.ImmutableFilter;
import io.sketchbook.cli.support.CliTestBase;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SealTest extends CliTestBase {
  private Path filter;

  @BeforeEach
  void nameTheFilter() {
    filter = directory.resolve("keys.filter");
  }

  @Test
  void checkAsksASealedFileWithoutAStore() throws IOException {
    Path first = file("first", urls(0, 3000));
    Path second = file("second", urls(5000, 5010));
    run("seal --fpp 1e-9 " + filter + " " + first + " -", urls(2000, 5005)).succeeds();

    assertThat(run("check --filter " + filter + " " + first + " " + second).succeeds())
        .isEqualTo(urls(0, 3000) + urls(5000, 5005));
    assertThat(run("check --absent --filter " + filter, urls(0, 6000)).succeeds())
        .isEqualTo(urls(5005, 6000));
    assertThat(run("check --filter " + filter, "other\n")).isEqualTo(new Result(1, "", ""));
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("first", "second", "keys.filter");
  }

  @Test
  void theFileHasTheBytesThatJavaBuildsAtOnePercent() throws IOException {
    run("seal --csv-column id --keys long " + filter, "name,id\na,7\nb,-1\nc,7\n").succeeds();

    assertThat(ByteBuffer.wrap(Files.readAllBytes(filter)))
        .isEqualTo(ImmutableFilter.builder(0.01).add(7).add(-1).build());
    assertThat(run("check --keys long --json-field id --filter " + filter, "{\"id\":7}").succeeds())
        .isEqualTo("{\"id\":7}\n");
  }

  @Test
  void keysOfAnotherFormAreRefused() {
    run("seal " + filter, "7\n").succeeds();
    run("check --keys long --filter " + filter, "7\n").failsWith("keys.filter", "drop --keys long");

    run("seal --keys long " + filter, "7\n").succeeds();
    run("check --filter " + filter, "7\n").failsWith("holds long keys; add --keys long");
    assertThat(run("info --json --filter " + filter).succeeds())
        .contains("\"keyForms\":[\"long\"]");
  }

  @Test
  void anEmptyFileOrAFilterIsReplacedThroughALinkWhileItsReadersGoOn() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), Files.createFile(filter));
    run("seal " + link, "old\n").succeeds();
    ImmutableFilter old = ImmutableFilter.map(filter);

    run("seal " + link, "").succeeds();

    assertThat(link).isSymbolicLink();
    assertThat(ImmutableFilter.map(filter).count()).isZero();
    assertThat(old.mightContain("old")).isTrue();
  }

  @Test
  void nothingElseIsOverwritten() throws IOException {
    Path keys = file("keys.txt", "a\n");
    run("create bloom users --capacity 100").succeeds();
    run("seal " + filter, "a\n").succeeds();

    run("seal " + keys, "b\n").failsWith("keys.txt", "not a sound immutable filter");
    run("seal " + filter + " " + filter).failsWith("also an input");
    run("seal " + store().resolve("users.sketch")).failsWith("sketches of a store");
    run("seal " + store().resolve("new.sketch")).failsWith("sketches of a store");
    run("seal " + directory).failsWith("plain file");
    run("seal -").failsWith("plain file");
    run("seal " + directory.resolve("no/filter")).failsWith("directory does not exist");

    assertThat(keys).hasContent("a\n");
    run("verify users").succeeds();
  }

  @Test
  void badInputOrOptionsLeaveTheEarlierFilter() throws IOException {
    run("seal " + filter, "a\n").succeeds();
    byte[] earlier = Files.readAllBytes(filter);

    run("seal --keys long " + filter, "1\nx\n").failsWith("line 2");
    run("seal --fpp 50% " + filter, "b\n").failsWith("0.5", "1e-9 to 0.1");
    run("check").failsWith("NAME", "--filter");

    assertThat(filter).hasBinaryContent(earlier);
  }

  @Test
  void infoAndVerifyReadTheFileAndDamageIsNeverAnAnswer() throws IOException {
    run("seal " + filter, urls(0, 1000)).succeeds();
    byte[] bytes = Files.readAllBytes(filter);
    assertThat(run("info --json --filter " + filter).succeeds())
        .contains("\"keys\":1000,", "\"fpp\":0.0078125,", "\"size\":" + bytes.length + ",");
    assertThat(run("verify --filter " + filter).succeeds()).contains("immutable-filter", "ok");

    Arrays.fill(bytes, 500, 600, (byte) 0);
    Files.write(filter, bytes);

    assertThat(run("check --filter " + filter, urls(0, 9)).failsWith("checksum").out()).isEmpty();
    Result verdict = run("verify --filter " + filter);
    assertThat(verdict.status()).isEqualTo(1);
    assertThat(verdict.out()).contains("damaged");
    run("check --filter " + directory.resolve("missing")).failsWith("no such file");
    run("verify --filter").failsWith("name the files");
  }

  @Test
  @Tag("slow")
  void aHeapThatIsTooSmallIsOneLineWithTheRemedy() throws Exception {
    try (ChildJvm seal = startIn("seq 9000000 | \"$@\"", List.of("-Xmx32m"), "seal", filter)) {
      new Result(seal.exitStatus(), "", seal.errors()).failsWith("do not fit in a heap", "-Xmx");
    }
    assertThat(directory).isEmptyDirectory();
  }
}
