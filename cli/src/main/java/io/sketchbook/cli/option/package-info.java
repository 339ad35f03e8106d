/** The options that several commands share, and the parsing of values as people type them. */
@NullMarked
package io.sketchbook.cli.option;

import org.jspecify.annotations.NullMarked;
