/** Routes that an operator declares: their rules, and who wins a conflict. */
@NullMarked
package dev.rollcall.core.routes;

import org.jspecify.annotations.NullMarked;
