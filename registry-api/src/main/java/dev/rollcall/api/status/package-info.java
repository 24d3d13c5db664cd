/** What the registry tells operators and controllers about the system as a whole. */
@NullMarked
package dev.rollcall.api.status;

import org.jspecify.annotations.NullMarked;
