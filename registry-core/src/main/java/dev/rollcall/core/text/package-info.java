/** Encoding that both programs need. */
@NullMarked
package dev.rollcall.core.text;

import org.jspecify.annotations.NullMarked;
