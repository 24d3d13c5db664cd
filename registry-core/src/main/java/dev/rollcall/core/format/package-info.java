/** The keys and values that Rollcall stores. See docs/storage.md before changing one. */
@NullMarked
package dev.rollcall.core.format;

import org.jspecify.annotations.NullMarked;
