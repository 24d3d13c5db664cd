/** Background loops. */
@NullMarked
package dev.rollcall.core.work;

import org.jspecify.annotations.NullMarked;
