package io.sketchbook.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.cli.Main;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;

/** Starts commands as child JVMs under the C locale, and kills them after each test. */
@Timeout(value = 45, threadMode = ThreadMode.SEPARATE_THREAD)
public abstract class ProcessTestBase extends CliTestBase {
  private final List<ChildJvm> children = new ArrayList<>();

  @AfterEach
  protected void endChildren() throws IOException {
    for (ChildJvm child : children) {
      child.close();
    }
  }

  protected ChildJvm start(Object... arguments) throws IOException {
    Map<String, String> environment = Map.of("LC_ALL", "C", "SKETCHBOOK_STORE", store().toString());
    List<String> flags =
        Stream.concat(ChildJvm.mapping(0).stream(), Stream.of("-XX:TieredStopAtLevel=1")).toList();
    ChildJvm child = ChildJvm.start(environment, flags, Main.class, arguments);
    children.add(child);
    return child;
  }

  protected static void echo(ChildJvm child, String line) throws IOException {
    child.send(line);
    child.expect(line);
  }

  protected static void endsQuietly(ChildJvm child) throws Exception {
    assertThat(child.exitStatus()).isZero();
    assertThat(child.errors()).isEmpty();
  }
}
