package io.sketchbook;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.request.BreakpointRequest;
import com.sun.jdi.request.ClassPrepareRequest;
import io.sketchbook.testkit.ChildJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A {@link Puppet} that a debugger has led to one exact step, where it got SIGSTOP. A test can so
 * kill or resume a real process in the middle of a protocol, with no hook in the library.
 */
record HaltedPuppet(ChildJvm child, VirtualMachine debugger) implements AutoCloseable {
  /** The nth entry into a method, counted from 1, of the classes whose names end like this. */
  record Step(String classSuffix, String method, int nth) {}

  static HaltedPuppet at(Step step, Path store, String name, String... commands) throws Exception {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketListen"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> options = connector.defaultArguments();
    options.get("localAddress").setValue("127.0.0.1");
    options.get("timeout").setValue("60000");
    String address = connector.startListening(options);
    List<String> flags = new ArrayList<>(ChildJvm.mapping(0));
    flags.add("-XX:TieredStopAtLevel=1");
    flags.add(
        "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1"
            + address.substring(address.lastIndexOf(':')));
    ChildJvm child = ChildJvm.start(flags, Puppet.class, store, name);
    try {
      VirtualMachine debugger = connector.accept(options);
      child.send(String.join("\n", commands));
      runTo(step, debugger);
      child.signal("STOP");
      return new HaltedPuppet(child, debugger);
    } catch (Exception | AssertionError e) {
      child.close();
      throw e;
    } finally {
      connector.stopListening(options);
    }
  }

  void resume() throws IOException, InterruptedException {
    child.signal("CONT");
    debugger.resume();
  }

  @Override
  public void close() throws IOException {
    child.close();
  }

  private static void runTo(Step step, VirtualMachine debugger) throws InterruptedException {
    ClassPrepareRequest loading = debugger.eventRequestManager().createClassPrepareRequest();
    loading.addClassFilter("*" + step.classSuffix());
    loading.enable();
    for (EventSet events; (events = debugger.eventQueue().remove(30_000)) != null; ) {
      for (Event event : events) {
        if (event instanceof BreakpointEvent) {
          loading.disable();
          return;
        } else if (event instanceof ClassPrepareEvent loaded) {
          loaded.referenceType().methodsByName(step.method()).stream()
              .filter(method -> !method.isAbstract())
              .forEach(
                  method -> {
                    BreakpointRequest entry =
                        debugger.eventRequestManager().createBreakpointRequest(method.location());
                    entry.addCountFilter(step.nth());
                    entry.enable();
                  });
        }
      }
      events.resume();
    }
    throw new AssertionError("the child never reached " + step);
  }
}
