/** Decides which silent instances are kept, and deletes the others. */
@NullMarked
package dev.rollcall.core.reaper;

import org.jspecify.annotations.NullMarked;
