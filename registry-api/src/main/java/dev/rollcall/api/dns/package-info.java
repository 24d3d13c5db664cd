/** Answers DNS questions from the catalog. */
@NullMarked
package dev.rollcall.api.dns;

import org.jspecify.annotations.NullMarked;
