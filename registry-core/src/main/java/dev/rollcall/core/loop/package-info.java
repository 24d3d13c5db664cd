/** Runs the background loops of both programs, and decides which of them run only on a leader. */
@NullMarked
package dev.rollcall.core.loop;

import org.jspecify.annotations.NullMarked;
