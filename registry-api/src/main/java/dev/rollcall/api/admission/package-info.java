/** Who and what may enter the catalog, whichever protocol it arrives by. */
@NullMarked
package dev.rollcall.api.admission;

import org.jspecify.annotations.NullMarked;
