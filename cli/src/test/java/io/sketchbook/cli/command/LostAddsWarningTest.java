package io.sketchbook.cli.command;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.support.CliTestBase;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class LostAddsWarningTest extends CliTestBase {
  @Test
  void everyReportShowsThatAddsMayBeLost() throws IOException {
    Path file = directory.resolve("s.snap");
    run("create bloom s --capacity 1k").succeeds();
    assertThat(run("list").succeeds() + run("verify").succeeds()).doesNotContain("LOST");
    loseAdds("s");

    run("snapshot s " + file).warnsOfLostAdds();
    assertThat(run("info s").warnsOfLostAdds()).containsPattern("may have lost adds +yes\n");
    for (String command : List.of("list", "verify", "verify --snapshot " + file)) {
      assertThat(run(command).warnsOfLostAdds())
          .contains("MAY HAVE LOST ADDS\n")
          .endsWith(" yes\n");
    }
    run("restore copy " + file).warnsOfLostAdds();
  }

  @ParameterizedTest
  @CsvSource({
    "bloom, dedupe s",
    "bloom, dedupe s --dry-run",
    "bloom, add s",
    "bloom, check s --absent",
    "bloom, count s",
    "bloom, create bloom s",
    "bloom, set s --allow-overfill",
    "bloom, merge s sound",
    "bloom, replace sound s",
    "bloom, watch --count 2 --interval 1ms",
    "counting-bloom, remove s /dev/null",
    "hll, count sound s",
    "count-min, freq s",
    "top-k, top sound s",
    "ring --nodes a, route s",
    "ring --nodes a, ring s"
  })
  void eachCommandSaysOnceThatItsSketchMayHaveLostAdds(String kind, String command)
      throws IOException {
    run("create " + kind + " s sound").succeeds();
    loseAdds("s");
    run(command, urls(0, 10_000)).warnsOfLostAdds();
  }

  @Test
  void dismissClearsTheWarningOfTheSketchesThatItIsGiven() throws IOException {
    run("create hll a/1 a2 s sound").succeeds();
    loseAdds("a2");
    loseAdds("s");
    run("dismiss sound --prefix a").succeeds();
    run("count a2").succeeds();
    run("count s").warnsOfLostAdds();
    run("dismiss missing s").failsWith("missing");
    run("list").succeeds();
  }

  @Test
  void aMergeNamesTheSourceThatMayHaveLostAdds() throws IOException {
    run("create hll s sound").succeeds();
    loseAdds("s");
    assertThat(run("merge all sound s").err()).contains("'s' may", "'all' may").hasLineCount(2);
  }

  private void loseAdds(String name) throws IOException {
    Path sketch = store().resolve(name + ".sketch");
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(sketch)).order(LITTLE_ENDIAN);
    bytes.putLong(
        Header.STATE_OFFSET,
        StateWord.with(bytes.getLong(Header.STATE_OFFSET), StateWord.LOST_ADDS));
    Files.write(sketch, bytes.array());
  }
}
