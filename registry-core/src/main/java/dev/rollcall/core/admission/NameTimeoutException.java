package dev.rollcall.core.admission;

/** DNS did not answer for a host name in time. The name may be sound, so trying again can help. */
public final class NameTimeoutException extends RuntimeException {

  NameTimeoutException(String host) {
    super("The registry's DNS did not answer for " + host + " in time");
  }
}
