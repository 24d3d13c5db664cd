package dev.rollcall.core.catalog;

import com.google.common.collect.ImmutableList;
import java.util.Locale;

/** What an instance speaks, or how its health check asks. */
public enum Protocol {
  HTTP,
  GRPC,
  /** Anything else. The gateway does not carry it. */
  TCP,
  /** A later release stored a protocol that this one does not know. */
  UNKNOWN;

  public static final ImmutableList<Protocol> KNOWN = ImmutableList.of(HTTP, GRPC, TCP);

  public String lowerCase() {
    return name().toLowerCase(Locale.ROOT);
  }
}
