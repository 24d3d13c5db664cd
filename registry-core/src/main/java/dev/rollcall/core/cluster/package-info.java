/** The few calls to a Kubernetes API server that need no Kubernetes client. */
@NullMarked
package dev.rollcall.core.cluster;

import org.jspecify.annotations.NullMarked;
