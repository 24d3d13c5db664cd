/** Keeps instances whose silence may not be their fault, for as long as they answer. */
@NullMarked
package dev.rollcall.controller.guard;

import org.jspecify.annotations.NullMarked;
