package io.sketchbook;

import static io.sketchbook.testkit.Step.entryTo;

import io.sketchbook.testkit.ChildJvm;
import io.sketchbook.testkit.Debugger;
import java.io.IOException;
import java.nio.file.Path;

/** A {@link Puppet} that a {@link Debugger} has led to one exact step, where it got SIGSTOP. */
record HaltedPuppet(Debugger debugger) implements AutoCloseable {
  /** The nth entry into a method, counted from 1, of the classes whose names end like this. */
  record Step(String classSuffix, String method, int nth) {}

  static HaltedPuppet at(Step step, Path store, String name, String... commands) throws Exception {
    Debugger debugger = Debugger.start(Puppet.class, store, name);
    try {
      debugger.child().send(String.join("\n", commands));
      debugger.runTo(entryTo("*" + step.classSuffix(), step.method()), step.nth());
      debugger.child().signal("STOP");
      return new HaltedPuppet(debugger);
    } catch (Exception | AssertionError e) {
      debugger.close();
      throw e;
    }
  }

  ChildJvm child() {
    return debugger.child();
  }

  void resume() throws IOException, InterruptedException {
    child().signal("CONT");
    debugger.resume();
  }

  @Override
  public void close() throws IOException {
    debugger.close();
  }
}
