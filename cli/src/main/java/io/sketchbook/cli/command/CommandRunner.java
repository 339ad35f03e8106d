package io.sketchbook.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.console.Console;
import io.sketchbook.cli.output.StandardOutput;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs its subcommand, and turns a failure into one line of text. */
public final class CommandRunner {
  private CommandRunner() {}

  /** Runs the command on a console, and returns its exit status. */
  public static int run(Console console, String... arguments) {
    try {
      for (String argument : arguments) {
        RootCommand.requireDecoded(argument);
      }
      return parser(console, commandsFor(arguments)).execute(arguments);
    } catch (RuntimeException | Error e) {
      return report(console, e);
    }
  }

  /**
   * Returns the commands that the parser must know. Picocli models each by reflection, which is
   * slow, so the others are left out when the first word names one.
   */
  private static List<Class<? extends Subcommand>> commandsFor(String[] arguments) {
    List<Class<? extends Subcommand>> all = SketchCommands.followedBy(CompletionCommand.class);
    List<Class<? extends Subcommand>> named =
        all.stream()
            .filter(command -> arguments.length > 0 && nameOf(command).equals(arguments[0]))
            .toList();
    return named.isEmpty() ? all : named;
  }

  private static CommandLine parser(Console console, List<Class<? extends Subcommand>> commands) {
    CommandLine parser = new CommandLine(new RootCommand(console));
    commands.forEach(parser::addSubcommand);
    return parser
        .setExpandAtFiles(false)
        .setAllowSubcommandsAsOptionParameters(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(new PrintWriter(console.out(), true, UTF_8))
        .setErr(new PrintWriter(console.err(), true, UTF_8))
        .setParameterExceptionHandler((e, given) -> report(console, e))
        .setExecutionExceptionHandler((e, command, parsed) -> report(console, e));
  }

  private static String nameOf(Class<?> command) {
    return command.getAnnotation(Command.class).name();
  }

  private static int report(Console console, Throwable failure) {
    if (ShutdownHook.hasBegun()
        || failure instanceof StandardOutput.ClosedException
        || failure.getCause() instanceof StandardOutput.ClosedException) {
      return ExitStatus.SUCCESS;
    }
    if (failure instanceof ParameterException mistake) {
      console.tell(explain(mistake));
    } else if (failure instanceof AccessDeniedException) {
      console.tell("permission denied for " + failure.getMessage());
    } else if (failure instanceof IllegalArgumentException
        || failure instanceof IllegalStateException
        || failure instanceof SketchFormatException
        || failure instanceof IOException
        || failure instanceof UncheckedIOException) {
      console.tell(String.valueOf(failure.getMessage()));
    } else {
      failure.printStackTrace(new PrintWriter(console.err(), true, UTF_8));
    }
    return ExitStatus.FAILURE;
  }

  private static String explain(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    String help = "see '" + command.getCommandSpec().qualifiedName() + " --help'";
    if (mistake instanceof UnmatchedArgumentException unmatched
        && !unmatched.isUnknownOption()
        && command.getParent() == null) {
      return "there is no command '%s', only %s; %s"
          .formatted(
              unmatched.getUnmatched().get(0),
              String.join(", ", command.getSubcommands().keySet()),
              help);
    }
    return mistake.getMessage() + "; " + help;
  }
}
