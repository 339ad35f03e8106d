/**
 * The subcommands, one class each. {@code SketchCommands} lists them, and {@code CommandRunner}
 * runs the one that a command line names.
 */
@NullMarked
package io.sketchbook.cli.command;

import org.jspecify.annotations.NullMarked;
