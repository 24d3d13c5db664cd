/** Tokens, and what each may do. */
@NullMarked
package dev.rollcall.api.security;

import org.jspecify.annotations.NullMarked;
