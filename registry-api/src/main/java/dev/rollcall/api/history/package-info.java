/** Serves the history, and holds it to its bounds. */
@NullMarked
package dev.rollcall.api.history;

import org.jspecify.annotations.NullMarked;
