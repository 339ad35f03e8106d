/**
 * The fingerprint set: tables of hashes, the chain in which keys move from one to the next while
 * they are in use, when to move them, and their time.
 */
@NullMarked
package io.sketchbook.internal.fingerprint;

import org.jspecify.annotations.NullMarked;
