package dev.rollcall.core.loop;

import java.time.Duration;

/** Something that one process holds at a time, such as a lock. Its holder is the leader. */
public interface Claim {

  /** Tries to get the claim or to keep it. Returns the longest wait before the next try. */
  Duration renew();

  boolean isHeld();

  /** Gives the claim up, if it is held. Another thread may be in {@link #renew}, and stuck. */
  void release();
}
