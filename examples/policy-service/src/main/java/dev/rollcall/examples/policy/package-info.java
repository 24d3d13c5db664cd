/** A demo service. The starter and {@code rollcall.url} are all that it needs. */
@NullMarked
package dev.rollcall.examples.policy;

import org.jspecify.annotations.NullMarked;
