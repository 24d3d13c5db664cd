package dev.rollcall.controller.platform;

/** Tells this installation of Rollcall from others that share its etcd. */
public interface Installation {
  /** The same for all its controllers, and across restarts. Throws if it is not known. */
  String name();
}
