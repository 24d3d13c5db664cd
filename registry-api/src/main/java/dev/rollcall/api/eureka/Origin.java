package dev.rollcall.api.eureka;

import dev.rollcall.core.catalog.Instance;

/** The metadata entry that marks the bridge's copies, so that none is copied back. */
final class Origin {
  static final String KEY = "rollcall.origin";
  static final String EUREKA = "eureka";
  static final String ROLLCALL = "rollcall";

  private Origin() {}

  static boolean isImported(Instance instance) {
    return EUREKA.equals(instance.traits().metadata().get(KEY));
  }

  static boolean isExported(Submission remote) {
    return ROLLCALL.equals(remote.metadata().get(KEY));
  }
}
