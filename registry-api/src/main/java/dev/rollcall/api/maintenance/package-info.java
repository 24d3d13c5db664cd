/** Starts, lists and lifts maintenance. */
@NullMarked
package dev.rollcall.api.maintenance;

import org.jspecify.annotations.NullMarked;
