/** Shows a service's canary, and lets an operator overrule it. */
@NullMarked
package dev.rollcall.api.canary;

import org.jspecify.annotations.NullMarked;
