package io.sketchbook.cli.command;

import java.util.ArrayList;
import java.util.List;

/** The subcommands that work on sketches. A new one is registered here. */
final class SketchCommands {
  /** The commands, in the order in which the help lists them. */
  private static final List<Class<? extends Subcommand>> ALL =
      List.of(
          DedupeCommand.class,
          CreateCommand.class,
          PlanCommand.class,
          AddCommand.class,
          RemoveCommand.class,
          CheckCommand.class,
          SealCommand.class,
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
          SetCommand.class,
          ReplaceCommand.class,
          DeleteCommand.class,
          DismissCommand.class);

  private SketchCommands() {}

  /** Returns a new list of all these commands, followed by one more. */
  static List<Class<? extends Subcommand>> followedBy(Class<? extends Subcommand> last) {
    List<Class<? extends Subcommand>> commands = new ArrayList<>(ALL);
    commands.add(last);
    return commands;
  }
}
