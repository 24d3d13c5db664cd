package dev.rollcall.core.admission;

/** DNS did not answer for a host name in time. The name may be sound, so trying again can help. */
public final class NameTimeoutException extends RuntimeException {

  NameTimeoutException(String host) {
    super("Rollcall's DNS did not answer for " + host + " in time");
  }
}
