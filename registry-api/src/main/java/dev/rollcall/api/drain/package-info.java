/** Waiting until every gateway has a change. */
@NullMarked
package dev.rollcall.api.drain;

import org.jspecify.annotations.NullMarked;
