/** What the operator allows each Kubernetes namespace to claim. */
@NullMarked
package dev.rollcall.core.teams;

import org.jspecify.annotations.NullMarked;
