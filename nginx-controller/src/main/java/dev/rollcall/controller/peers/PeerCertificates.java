package dev.rollcall.controller.peers;

import static java.util.Objects.requireNonNull;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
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
        context = build(found.get(0), found.get(1), found.get(2));
        contents = found;
      }
    } catch (IOException
        | GeneralSecurityException
        | IllegalStateException
        | IllegalArgumentException e) {
      String why =
          folder + " must have ca.crt, tls.crt and tls.key, in PEM and with no passphrase: " + e;
      if (context == null) {
        throw new PeerException(why);
      }
      log.debug("The last good certificates stay. {}", why);
    }
    return requireNonNull(context);
  }

  private static SslContext build(String authorities, String certificate, String keyText)
      throws IOException, GeneralSecurityException {
    List<X509Certificate> chain = PemContent.of(certificate).getCertificates();
    PrivateKey key = requireNonNull(PemContent.of(keyText).getPrivateKey());
    requirePair(chain.get(0), key);
    return SslContextBuilder.forClient()
        .trustManager(PemContent.of(authorities).getCertificates())
        .keyManager(key, chain)
        .endpointIdentificationAlgorithm("HTTPS")
        .build();
  }

  /** A renewal replaces one file after the other. */
  private static void requirePair(X509Certificate certificate, PrivateKey key)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA")
                .getOrDefault(key.getAlgorithm(), key.getAlgorithm()));
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("The key is not the certificate's");
    }
  }

  private String read(String name) throws IOException {
    return Files.readString(Path.of(folder, name));
  }
}
