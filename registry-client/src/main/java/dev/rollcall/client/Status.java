package dev.rollcall.client;

/** Whether an instance wants traffic. */
public enum Status {
  /** It does. */
  UP,
  /** Not yet. */
  STARTING,
  /** It is broken. */
  DOWN,
  /** It works, but wants none. */
  OUT_OF_SERVICE
}
