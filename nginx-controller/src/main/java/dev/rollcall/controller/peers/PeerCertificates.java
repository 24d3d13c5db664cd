package dev.rollcall.controller.peers;

import static java.util.Objects.requireNonNull;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ssl.pem.PemContent;

/** This site's certificate and the peers' authority, read anew whenever they change. */
final class PeerCertificates {
  private static final Logger log = LoggerFactory.getLogger(PeerCertificates.class);

  private final String folder;
  private List<String> contents = List.of();
  private @Nullable SslContext context;

  PeerCertificates(String folder) {
    this.folder = folder.strip();
  }

  /** Throws if the files have never been good. After that, the last good ones stay. */
  synchronized SslContext context() {
    if (folder.isEmpty()) {
      throw new PeerException("ROLLCALL_PEER_TLS_DIR is not set, so this site has no certificate.");
    }
    try {
      List<String> found = List.of(read("ca.crt"), read("tls.crt"), read("tls.key"));
      if (context == null || !found.equals(contents)) {
        contents = found;
        context =
            SslContextBuilder.forClient()
                .trustManager(PemContent.of(found.get(0)).getCertificates())
                .keyManager(
                    PemContent.of(found.get(2)).getPrivateKey(),
                    PemContent.of(found.get(1)).getCertificates())
                .endpointIdentificationAlgorithm("HTTPS")
                .build();
      }
    } catch (IOException | IllegalStateException | IllegalArgumentException e) {
      String why =
          folder + " must have ca.crt, tls.crt and tls.key, in PEM and with no passphrase: " + e;
      if (context == null) {
        throw new PeerException(why);
      }
      log.debug("The last good certificates stay. {}", why);
    }
    return requireNonNull(context);
  }

  private String read(String name) throws IOException {
    return Files.readString(Path.of(folder, name));
  }
}
