package dev.rollcall.controller.publish;

import dev.rollcall.core.text.NamePatterns;

/** Tells drains which services a pool serves, so that they know whether to wait for it. */
public interface ServiceNotice {

  /** Returns once etcd lists the pool with at least these services, or throws. */
  void give(String pool, NamePatterns services);
}
