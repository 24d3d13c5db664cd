/** Writes instances, maintenance, events and controllers' reports to the store. */
@NullMarked
package dev.rollcall.core.writer;

import org.jspecify.annotations.NullMarked;
