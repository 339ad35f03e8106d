/**
 * One sketch file and its name: the directory and its locks, creating, growing, replacing and
 * deleting, and how a lost write is noticed. It knows no kind.
 */
@NullMarked
package io.sketchbook.internal.file;

import org.jspecify.annotations.NullMarked;
