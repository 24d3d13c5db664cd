package dev.rollcall.system.rig;

/** CI runs short versions of the long tests; ROLLCALL_TEST_FULL=true runs them in full. */
public final class Scale {
  private Scale() {}

  public static int of(int brief, int full) {
    return Boolean.parseBoolean(System.getenv("ROLLCALL_TEST_FULL")) ? full : brief;
  }
}
