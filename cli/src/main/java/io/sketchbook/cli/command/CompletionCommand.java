package io.sketchbook.cli.command;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = {"Print a completion script for bash or zsh."},
    footer = {"  source <(sketchbook completion)"})
final class CompletionCommand extends Subcommand {

  @Override
  public Integer call() throws IOException {
    // The script takes any word for a command, and prefers later ones: "create ring" must be
    // create.
    List<Class<? extends Subcommand>> commands = SketchCommands.followedBy(CompletionCommand.class);
    commands.sort(Comparator.comparing(Set.of(CreateCommand.class, PlanCommand.class)::contains));
    CommandLine model = new CommandLine(new RootCommand(console()));
    commands.forEach(model::addSubcommand);
    console().print(AutoComplete.bash("sketchbook", model));
    return ExitStatus.SUCCESS;
  }
}
