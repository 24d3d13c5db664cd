/** What people declare in YAML: route files, and the instances of a StaticService. */
@NullMarked
package dev.rollcall.core.manifest;

import org.jspecify.annotations.NullMarked;
