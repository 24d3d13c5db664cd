package dev.rollcall.api.eureka;

import dev.rollcall.core.catalog.Instance;

/** The metadata entry that marks the bridge's copies, so that none is copied back. */
public final class Origin {
  public static final String KEY = "rollcall.origin";
  public static final String EUREKA = "eureka";
  public static final String ROLLCALL = "rollcall";

  private Origin() {}

  public static boolean isImported(Instance instance) {
    return EUREKA.equals(instance.traits().metadata().get(KEY));
  }

  public static boolean isExported(Submission remote) {
    return ROLLCALL.equals(remote.metadata().get(KEY));
  }
}
