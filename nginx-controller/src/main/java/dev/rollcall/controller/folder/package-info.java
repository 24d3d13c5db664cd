/** The platform outside Kubernetes: a folder that controller and gateways share. */
@NullMarked
package dev.rollcall.controller.folder;

import org.jspecify.annotations.NullMarked;
