package dev.rollcall.controller.peers;

/** Why a peer cannot be used, in a sentence for the operator. */
final class PeerException extends RuntimeException {
  PeerException(String message) {
    super(message, null, false, false);
  }
}
