package dev.rollcall.api.status;

import dev.rollcall.core.bulletin.RequestCounts;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Service;
import java.util.List;
import java.util.Optional;

/**
 * A routable instance that gets no request because the gateway cannot verify it.
 *
 * @param message the cause and the cure
 */
record Unverified(String id, String message) {

  private static final String WAY_OUT = ", or set verifyTls: false in its service's defaults.";

  static List<Unverified> among(Service service, List<RequestCounts> bulletins) {
    return service.behindGateway().stream()
        .filter(each -> each.endpoint().scheme() == Scheme.HTTPS)
        .flatMap(
            each ->
                faultOf(each.endpoint(), bulletins)
                    .map(fault -> new Unverified(each.key().id(), fault + WAY_OUT))
                    .stream())
        .toList();
  }

  private static Optional<String> faultOf(Endpoint endpoint, List<RequestCounts> bulletins) {
    if (endpoint.lacksTlsName()) {
      return Optional.of(
          "It gave an address and no name to verify its certificate for. Give it a tlsName");
    }
    String mismatch = "does not match \"" + endpoint.name().orElseThrow() + "\"";
    return bulletins.stream()
        .flatMap(bulletin -> bulletin.tlsFailureAt(endpoint.authority()).stream())
        // A mismatch with another name is that of another instance at this address.
        .filter(cause -> cause.equals(mismatch) || !cause.startsWith("does not match"))
        .findFirst()
        .map(
            cause ->
                cause.equals(mismatch)
                    ? "Its certificate "
                        + cause
                        + ". Set its tlsName to a DNS name in the certificate"
                    : "The gateway refuses its certificate: "
                        + cause
                        + ". Give it a valid one from an authority in GATEWAY_CA_FILE");
  }
}
