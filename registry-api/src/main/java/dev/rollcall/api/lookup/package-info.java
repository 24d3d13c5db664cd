/** Native reads: lists of services and instances, and their filters. */
@NullMarked
package dev.rollcall.api.lookup;

import org.jspecify.annotations.NullMarked;
