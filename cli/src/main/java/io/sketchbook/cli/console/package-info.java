/**
 * What a command sees of its process, and how it talks to a person: the standard streams, the
 * terminal, the progress line, and numbers as people read them.
 */
@NullMarked
package io.sketchbook.cli.console;

import org.jspecify.annotations.NullMarked;
