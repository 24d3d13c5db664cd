/** Keeps the instances that pods and StaticServices declare in the catalog. */
@NullMarked
package dev.rollcall.controller.declared;

import org.jspecify.annotations.NullMarked;
