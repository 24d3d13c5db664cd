/** Writes instances, maintenance, and events to the store. */
@NullMarked
package dev.rollcall.core.writer;

import org.jspecify.annotations.NullMarked;
