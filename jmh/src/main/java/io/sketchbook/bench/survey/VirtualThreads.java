package io.sketchbook.bench.survey;

import static io.sketchbook.bench.harness.Table.number;

import com.google.common.util.concurrent.Futures;
import io.sketchbook.BloomFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.bench.harness.Lab;
import io.sketchbook.bench.harness.Table;
import io.sketchbook.bench.keys.Block;
import io.sketchbook.bench.keys.Form;
import io.sketchbook.bench.keys.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Tasks that add URLs to one filter, on a virtual thread each and on a pool of platform threads.
 * Tasks of one key show what the library sets up for each thread; idle ones, what a task costs.
 */
final class VirtualThreads {
  private VirtualThreads() {}

  static String run(Lab lab) throws IOException {
    if (Runtime.version().feature() < 21) {
      return "\nVirtual threads were skipped, since they need Java 21.\n";
    }
    String[] keys = new Block(Input.URLS, Form.STRING, 100_000).fill(0).texts;
    Table table =
        new Table("ns a key, all cores", "platform", "platform, idle", "virtual", "virtual, idle");
    ExecutorService platform =
        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    ExecutorService virtual = newVirtualThreadExecutor();
    try (SketchStore store = lab.newStore()) {
      for (int perTask : new int[] {1, 1000}) {
        List<String> cells = new ArrayList<>();
        for (ExecutorService executor : List.of(platform, virtual)) {
          double adding =
              lab.median(
                  () -> {
                    store.delete("filter");
                    BloomFilter filter = store.bloom("filter", 10L * keys.length, 0.01);
                    return time(executor, keys, perTask, filter::add);
                  });
          cells.add(number(adding));
          cells.add(number(lab.median(() -> time(executor, keys, perTask, key -> {}))));
        }
        table.add(perTask + " key(s) a task", cells.toArray(String[]::new));
      }
    } finally {
      platform.shutdown();
      virtual.shutdown();
    }
    return table.section("Virtual threads, adding URLs as `String`");
  }

  private static double time(
      ExecutorService executor, String[] keys, int perTask, Consumer<String> call) {
    List<Future<?>> tasks = new ArrayList<>();
    long start = System.nanoTime();
    for (int first = 0; first < keys.length; first += perTask) {
      int from = first;
      tasks.add(
          executor.submit(
              () -> {
                for (int i = from; i < from + perTask; i++) {
                  call.accept(keys[i]);
                }
              }));
    }
    tasks.forEach(Futures::getUnchecked);
    return (double) (System.nanoTime() - start) / keys.length;
  }

  /** By reflection, since this is compiled for Java 17. */
  private static ExecutorService newVirtualThreadExecutor() {
    try {
      return (ExecutorService)
          Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this Java has no virtual threads", e);
    }
  }
}
