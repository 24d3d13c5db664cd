package dev.rollcall.core.etcd;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The init container of a member of the chart's etcd. The cluster stores each member's peer URL,
 * and etcd never changes it, so this does when the member is about to turn TLS on or off.
 *
 * <p>Its arguments are the member's volume, the folder of the certificate, the member's peer URL
 * and all members' hosts.
 */
final class PeerUrl {

  private static final int CLIENT_PORT = 2379;
  private static final int TRIES = 5;
  private static final long PAUSE_MILLIS = 1000;

  private PeerUrl() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Etcd.shortenDnsCache();
    Path volume = Path.of(args[0]);
    URI own = URI.create(args[2]);
    Path told = volume.resolve("peer-url");
    if (Files.exists(told) && Files.readString(told).equals(own.toString())) {
      return;
    }
    boolean isNew = !Files.exists(volume.resolve("etcd/member"));
    if (isNew || tell(settings(Path.of(args[1]), List.of(args).subList(3, args.length)), own)) {
      Files.writeString(told, own.toString());
    } else {
      // One member of each pair must be able to call the other, so it may work all the same.
      Files.deleteIfExists(told);
      LoggerFactory.getLogger(PeerUrl.class)
          .warn(
              "No other member took the peer URL {}. If etcd finds no leader, set etcd.tls as it"
                  + " was when the volumes were last used, and change it once etcd runs.",
              own);
    }
    // jetcd leaves threads behind.
    System.exit(0);
  }

  /** The others may have changed already, or not yet. */
  private static EtcdSettings settings(Path certificate, List<String> hosts) {
    return new EtcdSettings(
        hosts.stream()
            .flatMap(
                host ->
                    Stream.of("https", "http")
                        .map(scheme -> URI.create(scheme + "://" + host + ":" + CLIENT_PORT)))
            .toList(),
        null,
        null,
        certificate.resolve("ca.crt").toFile(),
        certificate.resolve("tls.crt").toFile(),
        certificate.resolve("tls.key").toFile());
  }

  private static boolean tell(EtcdSettings settings, URI own) throws InterruptedException {
    try (Etcd etcd = new Etcd(settings)) {
      for (int tries = 1; tries <= TRIES * settings.endpoints().size(); tries++) {
        if (etcd.movePeer(own).onErrorComplete().blockOptional().isPresent()) {
          return true;
        }
        etcd.reconnect();
        Thread.sleep(PAUSE_MILLIS / settings.endpoints().size());
      }
      return false;
    }
  }
}
