/** Shows that this controller runs. */
@NullMarked
package dev.rollcall.controller.guard;

import org.jspecify.annotations.NullMarked;
