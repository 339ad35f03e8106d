package io.sketchbook.stress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.vm.VMSupport;

/** Runs the jcstress tests, for as long as the Maven property {@code jcstress.options} says. */
class JcstressTest {
  @Test
  void everyTestRunsAndSeesNoForbiddenOutcome(@TempDir Path stores) throws Exception {
    assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "a race takes two cores");
    List<String> arguments =
        new ArrayList<>(List.of(System.getProperty("jcstress.options").split(" ")));
    arguments.addAll(List.of("-r", "jcstress-report"));
    // With only one such option, jcstress would split its value at any space in the path.
    arguments.addAll(List.of("-jvmArgsPrepend", "-D" + Turns.DIRECTORY + "=" + stores));
    arguments.addAll(List.of("-jvmArgsPrepend", "-XX:+UseSerialGC"));
    Options options = new Options(arguments.toArray(String[]::new));
    assertThat(options.parse()).as("jcstress accepts %s", arguments).isTrue();

    JCStress jcstress = new WithoutBiasedLocking(options);
    assertThat(jcstress.getTests()).as("the jcstress tests to run").isNotEmpty();
    // Throws on a forbidden outcome or an error, but is content when it runs nothing.
    jcstress.run();

    assertThat(results(options.getResultFile()))
        .filteredOn(result -> result.getTotalCount() > 0)
        .extracting(TestResult::getName)
        .containsAll(jcstress.getTests());
  }

  /**
   * On Java 17 jcstress runs each test again with biased locking, which lock-free code cannot
   * notice. It has no option against that, but asks for the tests after it has listed the JVMs.
   */
  private static final class WithoutBiasedLocking extends JCStress {
    WithoutBiasedLocking(Options options) {
      super(options);
    }

    @Override
    public SortedSet<String> getTests() {
      VMSupport.getAvailableVMConfigs()
          .removeIf(jvm -> jvm.args().contains("-XX:+UseBiasedLocking"));
      return super.getTests();
    }
  }

  private static Collection<TestResult> results(String file) throws Exception {
    InProcessCollector results = new InProcessCollector();
    DiskReadCollector reader = new DiskReadCollector(file, results);
    reader.dump();
    reader.close();
    Files.delete(Path.of(file));
    return results.getTestResults();
  }
}
