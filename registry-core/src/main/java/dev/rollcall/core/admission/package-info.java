/** What may enter the catalog, whichever program or protocol registers it. */
@NullMarked
package dev.rollcall.core.admission;

import org.jspecify.annotations.NullMarked;
