package dev.rollcall.cli;

/** The exit statuses. Scripts rely on them. */
final class Exit {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int USAGE = 2;
  static final int UNCONFIRMED = 3;

  private Exit() {}
}
