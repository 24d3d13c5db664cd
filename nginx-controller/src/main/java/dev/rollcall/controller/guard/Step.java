package dev.rollcall.controller.guard;

/** What the guard can do about one instance. */
enum Step {
  /** Give it another TTL, and mark it as kept. */
  KEEP,
  /** Find out whether it answers. */
  PROBE,
  /** Remove it. */
  DROP,
  /** Remove it, unless a heartbeat or another guard has renewed its lease of late. */
  GIVE_UP,
  /** Read its lease, to learn whether heartbeats come. */
  READ,
  /** Take the mark off: heartbeats come through a replica of release 0.1.0, which leaves it on. */
  UNMARK
}
