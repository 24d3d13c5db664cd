/** The StaticService resource and its status. */
@NullMarked
package dev.rollcall.controller.kubernetes.statics;

import org.jspecify.annotations.NullMarked;
