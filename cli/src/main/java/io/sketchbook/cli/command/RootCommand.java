package io.sketchbook.cli.command;

import io.sketchbook.cli.console.Console;
import java.nio.file.Path;
import java.util.ResourceBundle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The word {@code sketchbook} itself: its help, and what all its subcommands share. */
@Command(
    name = "sketchbook",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = RootCommand.Version.class,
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
final class RootCommand {
  final Console console;
  final LostAddsWarning lostAddsWarning;

  @Option(
      names = "--store",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The directory of sketches. Default: $SKETCHBOOK_STORE, else .sketchbook")
  private @Nullable Path store;

  RootCommand(Console console) {
    this.console = console;
    lostAddsWarning = new LostAddsWarning(console);
  }

  Path storeDirectory() {
    if (store != null) {
      return store;
    }
    String variable = console.environment().getOrDefault("SKETCHBOOK_STORE", "");
    return Path.of(variable.isEmpty() ? ".sketchbook" : requireDecoded(variable));
  }

  /** The JVM turns bytes that the locale lacks into U+FFFD, which would make names collide. */
  static String requireDecoded(String argument) {
    if (argument.contains("\ufffd")) {
      throw new IllegalArgumentException(
          "'" + argument + "' is not text in this locale; use UTF-8, and set LC_ALL=C.UTF-8");
    }
    return argument;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = ResourceBundle.getBundle("io.sketchbook.cli.build").getString("version");
      return new String[] {"sketchbook " + version};
    }
  }
}
