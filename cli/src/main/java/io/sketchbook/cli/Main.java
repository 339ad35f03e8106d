package io.sketchbook.cli;

import io.sketchbook.cli.command.CommandRunner;
import io.sketchbook.cli.command.ShutdownHook;
import io.sketchbook.cli.console.Console;

/** The entry point of the {@code sketchbook} command. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    ShutdownHook.install();
    System.exit(CommandRunner.run(Console.system(), arguments));
  }
}
