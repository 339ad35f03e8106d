/**
 * Lays out what commands print: named values as aligned text or JSON, and lines of labelled keys.
 */
@NullMarked
package io.sketchbook.cli.report;

import org.jspecify.annotations.NullMarked;
