/**
 * Prints each line once, and loses none when a run is killed. {@code Deduplicator} follows the
 * protocol, and {@code JournalDirectory} describes the files that runs share.
 */
@NullMarked
package io.sketchbook.cli.dedupe;

import org.jspecify.annotations.NullMarked;
