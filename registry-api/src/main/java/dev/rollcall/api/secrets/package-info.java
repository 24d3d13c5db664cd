/** The chart's init containers, which put credentials in the Secrets that it renders empty. */
@NullMarked
package dev.rollcall.api.secrets;

import org.jspecify.annotations.NullMarked;
