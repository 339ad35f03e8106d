/**
 * Writes whole records to standard output, whoever shares it and however a run ends, and tells how
 * many of them have reached the reader.
 */
@NullMarked
package io.sketchbook.cli.output;

import org.jspecify.annotations.NullMarked;
