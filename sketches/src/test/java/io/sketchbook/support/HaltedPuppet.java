package io.sketchbook.support;

import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Debugger;
import java.io.IOException;
import java.nio.file.Path;

/** A {@link Puppet} that a {@link Debugger} has led to one exact step, where it got SIGSTOP. */
public record HaltedPuppet(Debugger debugger) implements AutoCloseable {
  public static HaltedPuppet at(KillPoint point, Path store, String name, String... commands)
      throws Exception {
    Debugger debugger = Debugger.start(Puppet.class, store, name);
    try {
      debugger.child().send(String.join("\n", commands));
      point.lead(debugger);
      debugger.child().signal("STOP");
      return new HaltedPuppet(debugger);
    } catch (Exception | AssertionError e) {
      debugger.close();
      throw e;
    }
  }

  public ChildJvm child() {
    return debugger.child();
  }

  public void goOnTo(KillPoint point) throws IOException, InterruptedException {
    child().signal("CONT");
    point.lead(debugger);
    child().signal("STOP");
  }

  public void resume() throws IOException, InterruptedException {
    child().signal("CONT");
    debugger.resume();
  }

  @Override
  public void close() throws IOException {
    debugger.close();
  }
}
