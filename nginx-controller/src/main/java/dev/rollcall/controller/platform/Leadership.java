package dev.rollcall.controller.platform;

/**
 * Tells whether this controller is the one that acts. The answer can be late, so writes are guarded
 * too.
 */
public interface Leadership {
  boolean isLeader();
}
