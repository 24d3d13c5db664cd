package dev.rollcall.core.gateway;

import dev.rollcall.core.text.NamePatterns;

/**
 * What a controller last said of one pool of gateways. It stays when that controller has gone.
 *
 * @param services all to which any of its gateways may send a request. A controller adds a service
 *     here before it publishes a file that has it.
 */
public record PoolReport(
    String installation, String name, NamePatterns services, GatewayReport progress) {

  public static final String DEFAULT = "default";

  /** The installation of a controller of release 0.2.0, which tells no name. */
  public static final String UNNAMED = "unnamed";

  public boolean is(String ofInstallation, String named) {
    return installation.equals(ofInstallation) && name.equals(named);
  }

  /** As in "pool public of the installation prod". */
  public String title() {
    return "pool " + name + " of the installation " + installation;
  }
}
