package io.sketchbook.testkit;

import com.sun.jdi.Bootstrap;
import com.sun.jdi.Method;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDeathEvent;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Leads a child JVM to one exact step, so that a test can kill or resume a real process in the
 * middle of a protocol, with no hook in the library.
 *
 * <p>Between calls, all the child's threads are halted: at first before its main method, and later
 * just before a step takes effect. Each call counts from where the last one halted. Nobody reads
 * the child's output meanwhile, so a child that prints more than a pipe holds needs a reader.
 */
public final class Debugger implements AutoCloseable {
  private static final long PATIENCE_MILLIS = 60_000;

  private final ChildJvm child;
  private final VirtualMachine vm;
  private final EventRequestManager requests;

  /** Starts a child with the given JVM flags, which make it connect to the debugger. */
  public interface Launcher {
    ChildJvm start(List<String> flags) throws IOException;
  }

  private Debugger(ChildJvm child, VirtualMachine vm) throws InterruptedException {
    this.child = child;
    this.vm = vm;
    this.requests = vm.eventRequestManager();
    // The first event says that the child has started, and leaves it halted.
    nextEvents();
  }

  public static Debugger start(Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    return start(flags -> ChildJvm.start(flags, main, arguments));
  }

  public static Debugger start(Launcher launcher) throws IOException, InterruptedException {
    ListeningConnector connector =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(candidate -> candidate.name().equals("com.sun.jdi.SocketListen"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> options = connector.defaultArguments();
    options.get("localAddress").setValue("127.0.0.1");
    options.get("timeout").setValue(Long.toString(PATIENCE_MILLIS));
    try {
      ChildJvm child = launcher.start(flagsToConnectTo(connector.startListening(options)));
      try {
        return new Debugger(child, connector.accept(options));
      } catch (IOException | InterruptedException | RuntimeException | AssertionError e) {
        child.close();
        throw e;
      } finally {
        connector.stopListening(options);
      }
    } catch (IllegalConnectorArgumentsException e) {
      throw new AssertionError(e);
    }
  }

  private static List<String> flagsToConnectTo(String address) {
    List<String> flags = new ArrayList<>(ChildJvm.mapping(0));
    flags.add("-XX:TieredStopAtLevel=1");
    flags.add(
        "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1"
            + address.substring(address.lastIndexOf(':')));
    return flags;
  }

  public ChildJvm child() {
    return child;
  }

  /** Runs the child until it is about to take a step for the nth time, counted from 1. */
  public void runTo(Step step, int nth) throws IOException, InterruptedException {
    int taken = run(step, nth, new Step(List.of()));
    if (taken < nth) {
      throw new AssertionError(
          "the child ended after %d of %d times %s: %s"
              .formatted(taken, nth, step, child.errors()));
    }
  }

  /** Does the same, but says false if the child reaches the end or exits first. */
  public boolean runTo(Step step, int nth, Step end) throws InterruptedException {
    return run(step, nth, end) == nth;
  }

  /** Runs the child to its exit, and returns how often it took a step. */
  public int count(Step step) throws InterruptedException {
    return countUntil(step, new Step(List.of()));
  }

  /** Runs the child until it reaches the end or exits, and returns how often it took a step. */
  public int countUntil(Step step, Step end) throws InterruptedException {
    return run(step, Integer.MAX_VALUE, end);
  }

  /** Lets the child run on freely. */
  public void resume() {
    vm.resume();
  }

  /** Sends SIGKILL, as {@link ChildJvm#close} does. */
  @Override
  public void close() throws IOException {
    child.close();
  }

  private int run(Step step, int limit, Step end) throws InterruptedException {
    Step watched = step.or(end);
    Set<Method> armed = new HashSet<>();
    watchLoading(watched);
    vm.allClasses().forEach(type -> arm(type, watched, armed));
    int taken = 0;
    while (true) {
      vm.resume();
      for (Event event : nextEvents()) {
        if (event instanceof VMDeathEvent || event instanceof VMDisconnectEvent) {
          return taken;
        } else if (event instanceof ClassPrepareEvent loaded) {
          arm(loaded.referenceType(), watched, armed);
        } else if (event instanceof BreakpointEvent hit
            && (isAt(end, hit.location().method()) || ++taken == limit)) {
          requests.deleteAllBreakpoints();
          requests.deleteEventRequests(requests.classPrepareRequests());
          return taken;
        }
      }
    }
  }

  private void watchLoading(Step step) {
    for (String pattern : step.sites().stream().map(Step.Site::classPattern).distinct().toList()) {
      ClassPrepareRequest loading = requests.createClassPrepareRequest();
      loading.addClassFilter(pattern);
      loading.enable();
    }
  }

  private void arm(ReferenceType type, Step step, Set<Method> armed) {
    if (step.sites().stream().anyMatch(site -> site.isIn(type.name())) && type.isPrepared()) {
      for (Method method : type.methods()) {
        if (isAt(step, method) && !method.isAbstract() && !method.isNative() && armed.add(method)) {
          requests.createBreakpointRequest(method.location()).enable();
        }
      }
    }
  }

  private static boolean isAt(Step step, Method method) {
    return step.sites().stream()
        .anyMatch(
            site ->
                site.method().equals(method.name()) && site.isIn(method.declaringType().name()));
  }

  private EventSet nextEvents() throws InterruptedException {
    EventSet events = vm.eventQueue().remove(PATIENCE_MILLIS);
    if (events == null) {
      throw new AssertionError("the child neither took a step nor ended");
    }
    return events;
  }
}
