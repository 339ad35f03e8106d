package io.sketchbook.cli.command;

/** The statuses with which a command exits. As with grep, 1 is an answer and 2 is an error. */
final class ExitStatus {
  static final int SUCCESS = 0;
  static final int NOTHING_FOUND = 1;
  static final int DAMAGE_FOUND = 1;
  static final int FAILURE = 2;

  private ExitStatus() {}
}
