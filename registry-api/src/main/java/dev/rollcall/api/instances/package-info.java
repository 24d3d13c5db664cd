/** The life of one instance in the native API: registration, heartbeats and override. */
@NullMarked
package dev.rollcall.api.instances;

import org.jspecify.annotations.NullMarked;
