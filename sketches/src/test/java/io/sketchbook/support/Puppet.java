package io.sketchbook.support;

import io.sketchbook.MembershipFilter;
import io.sketchbook.NoSuchSketchException;
import io.sketchbook.RemovableFilter;
import io.sketchbook.SketchStore;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * A process with a handle to one filter, which answers each command with one line: {@code add FROM
 * TO}, {@code addEach FROM TO}, {@code found FROM TO}, {@code remove KEY}, {@code removeEach FROM
 * TO}, {@code clock MILLIS}, {@code replace NAME STAGED}, {@code snapshot NAME FILE}, {@code
 * restore NAME FILE}, {@code sync} and {@code close}.
 */
public final class Puppet {
  private Puppet() {}

  public static String ask(ChildJvm puppet, String command) throws IOException {
    puppet.send(command);
    return puppet.readLine();
  }

  public static void main(String[] args) throws IOException {
    AtomicLong millis = new AtomicLong();
    SketchStore store =
        SketchStore.builder(Path.of(args[0]))
            .clock(() -> Instant.ofEpochMilli(millis.get()))
            .open();
    MembershipFilter filter = store.open(args[1], MembershipFilter.class);
    while (true) {
      String[] words = ChildJvm.receive().split(" ", -1);
      try {
        System.out.println(obey(words, store, filter, millis));
      } catch (NoSuchSketchException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private static Object obey(
      String[] words, SketchStore store, MembershipFilter filter, AtomicLong millis) {
    return switch (words[0]) {
      case "add" -> Keys.add(filter, Long.parseLong(words[1]), Long.parseLong(words[2]));
      case "found" -> Keys.found(filter, Long.parseLong(words[1]), Long.parseLong(words[2]));
      case "remove" -> ((RemovableFilter) filter).remove(Long.parseLong(words[1]));
      case "addEach" -> range(words).filter(filter::add).count();
      case "removeEach" -> range(words).filter(((RemovableFilter) filter)::remove).count();
      case "clock" -> millis.getAndSet(Long.parseLong(words[1]));
      case "replace" -> {
        store.replace(words[1], words[2]);
        yield "replaced";
      }
      case "snapshot" -> {
        store.snapshot(words[1], Path.of(words[2]));
        yield "written";
      }
      case "restore" -> {
        store.restore(words[1], Path.of(words[2]));
        yield "restored";
      }
      case "sync" -> {
        filter.sync();
        yield "synced";
      }
      case "close" -> {
        store.close();
        yield "closed";
      }
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private static LongStream range(String[] words) {
    return LongStream.range(Long.parseLong(words[1]), Long.parseLong(words[2]));
  }
}
