/** The watch: changes as server-sent events, in bounded memory. */
@NullMarked
package dev.rollcall.api.watch;

import org.jspecify.annotations.NullMarked;
