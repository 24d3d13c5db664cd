/** Keeps the gateways' file equal to what the catalog and the routes give. */
@NullMarked
package dev.rollcall.controller.publish;

import org.jspecify.annotations.NullMarked;
