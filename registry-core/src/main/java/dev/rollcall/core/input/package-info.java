/** Lenient reading of what people type, with errors that name the field. */
@NullMarked
package dev.rollcall.core.input;

import org.jspecify.annotations.NullMarked;
