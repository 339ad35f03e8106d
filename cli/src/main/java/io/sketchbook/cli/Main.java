package io.sketchbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.cli.output.StandardOutput;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, runs a subcommand, and turns its failure into one line. */
@Command(
    name = "sketchbook",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    abbreviateSynopsis = true,
    sortOptions = false,
    description = "Probabilistic sketches in files that many processes update at once.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  tail -f access.log | sketchbook dedupe seen",
      "  sketchbook create bloom users --capacity 100M --fpp 1%%",
      "  sketchbook add users users.txt.gz",
      "  echo alice | sketchbook check users"
    })
public final class Main {
  static final int SUCCESS = 0;
  static final int NOTHING_FOUND = 1;
  static final int DAMAGE_FOUND = 1;
  static final int FAILURE = 2;

  static final List<Class<? extends Subcommand>> COMMANDS =
      List.of(
          DedupeCommand.class,
          CreateCommand.class,
          PlanCommand.class,
          AddCommand.class,
          RemoveCommand.class,
          CheckCommand.class,
          CountCommand.class,
          FreqCommand.class,
          TopCommand.class,
          RouteCommand.class,
          RingCommand.class,
          MergeCommand.class,
          ListCommand.class,
          InfoCommand.class,
          WatchCommand.class,
          SnapshotCommand.class,
          RestoreCommand.class,
          VerifyCommand.class,
          ReplaceCommand.class,
          DeleteCommand.class,
          DismissCommand.class,
          CompletionCommand.class);

  final Console console;
  final LostAddsWarning lostAdds;

  @Option(
      names = "--store",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The directory of sketches. Default: $SKETCHBOOK_STORE, else .sketchbook")
  private @Nullable Path store;

  private Main(Console console) {
    this.console = console;
    lostAdds = new LostAddsWarning(console);
  }

  public static void main(String[] arguments) {
    Shutdown.install();
    System.exit(run(Console.system(), arguments));
  }

  static int run(Console console, String... arguments) {
    try {
      for (String argument : arguments) {
        requireDecoded(argument);
      }
      return parser(console, commandsFor(arguments)).execute(arguments);
    } catch (RuntimeException | Error e) {
      return report(console, e);
    }
  }

  Path storeDirectory() {
    if (store != null) {
      return store;
    }
    String variable = console.environment().getOrDefault("SKETCHBOOK_STORE", "");
    return Path.of(variable.isEmpty() ? ".sketchbook" : requireDecoded(variable));
  }

  /**
   * Modelling a command takes reflection, so leave out the others when the first word names one.
   */
  private static List<Class<? extends Subcommand>> commandsFor(String[] arguments) {
    List<Class<? extends Subcommand>> named =
        COMMANDS.stream()
            .filter(command -> arguments.length > 0 && nameOf(command).equals(arguments[0]))
            .toList();
    return named.isEmpty() ? COMMANDS : named;
  }

  static CommandLine parser(Console console, List<Class<? extends Subcommand>> commands) {
    CommandLine parser = new CommandLine(new Main(console));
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

  /** The JVM turns bytes that the locale lacks into U+FFFD, which would make names collide. */
  private static String requireDecoded(String argument) {
    if (argument.contains("\ufffd")) {
      throw new IllegalArgumentException(
          "'" + argument + "' is not text in this locale; use UTF-8, and set LC_ALL=C.UTF-8");
    }
    return argument;
  }

  private static int report(Console console, Throwable failure) {
    if (Shutdown.hasBegun()
        || failure instanceof StandardOutput.ClosedException
        || failure.getCause() instanceof StandardOutput.ClosedException) {
      return SUCCESS;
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
    return FAILURE;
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

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = ResourceBundle.getBundle("io.sketchbook.cli.build").getString("version");
      return new String[] {"sketchbook " + version};
    }
  }
}
