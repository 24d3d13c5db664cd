/** Finds out what each gateway really serves, and records it for drains to wait on. */
@NullMarked
package dev.rollcall.controller.confirm;

import org.jspecify.annotations.NullMarked;
