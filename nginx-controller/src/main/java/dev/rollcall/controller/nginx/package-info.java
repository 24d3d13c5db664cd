/** Turns the catalog into nginx configuration. Nothing here does any input or output. */
@NullMarked
package dev.rollcall.controller.nginx;

import org.jspecify.annotations.NullMarked;
