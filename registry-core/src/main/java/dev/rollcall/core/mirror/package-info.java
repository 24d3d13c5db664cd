/** Keeps a copy of the store in memory, and writes it back when the store has lost its data. */
@NullMarked
package dev.rollcall.core.mirror;

import org.jspecify.annotations.NullMarked;
