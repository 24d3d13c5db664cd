/** The clock that durations are measured on. */
@NullMarked
package dev.rollcall.core.time;

import org.jspecify.annotations.NullMarked;
