/** Takes instances out of traffic that fail the gateways' tries while their siblings do not. */
@NullMarked
package dev.rollcall.controller.ejection;

import org.jspecify.annotations.NullMarked;
