/** Contacts an instance, for its health check or to learn whether a silent one still answers. */
@NullMarked
package dev.rollcall.core.probe;

import org.jspecify.annotations.NullMarked;
