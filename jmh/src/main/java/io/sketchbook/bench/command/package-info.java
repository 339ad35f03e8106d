/** The command line, timed as whole processes. */
@NullMarked
package io.sketchbook.bench.command;

import org.jspecify.annotations.NullMarked;
