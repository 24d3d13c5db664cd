/** Lists this controller in etcd, and checks that the registry can be reached. */
@NullMarked
package dev.rollcall.controller.presence;

import org.jspecify.annotations.NullMarked;
