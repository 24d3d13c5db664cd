/** What Rollcall needs of etcd, as an interface that a fake can stand in for. */
@NullMarked
package dev.rollcall.core.store;

import org.jspecify.annotations.NullMarked;
