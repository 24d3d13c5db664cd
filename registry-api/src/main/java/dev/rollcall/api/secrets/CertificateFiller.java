package dev.rollcall.api.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.springframework.util.FileSystemUtils;

/**
 * Makes the certificate that etcd's members and their clients all hold, and all trust alone. Its
 * arguments are the Secret's name, the folder where it is mounted, and the members' DNS names.
 */
final class CertificateFiller {

  private static final String ALIAS = "etcd";

  /** keytool insists on one, for a file that lasts a moment. */
  private static final String PASSWORD = "temporary";

  /**
   * It expires in a hundred years, since its end would be an outage. It is valid from yesterday.
   */
  private static final List<String> OPTIONS =
      List.of(
          "-genkeypair",
          "-keyalg",
          "EC",
          "-groupname",
          "secp256r1",
          "-dname",
          "CN=rollcall",
          "-startdate",
          "-1d",
          "-validity",
          "36500",
          "-alias",
          ALIAS,
          "-storepass",
          PASSWORD);

  private CertificateFiller() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    new SecretFiller(args[0], Path.of(args[1]), "etcd.existingSecret")
        .fill(
            List.of("ca.crt", "tls.crt", "tls.key"),
            missing -> make(List.of(args).subList(2, args.length)));
  }

  /** The Secret's three files. */
  static Map<String, String> make(List<String> names) {
    try {
      KeyStore store = generate(names);
      String certificate = pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded());
      String key = pem("PRIVATE KEY", store.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
      return Map.of("ca.crt", certificate, "tls.crt", certificate, "tls.key", key);
    } catch (IOException | GeneralSecurityException | InterruptedException e) {
      throw new IllegalStateException("Cannot make a certificate for etcd", e);
    }
  }

  /** Java has no API that signs a certificate, but every runtime has keytool. */
  private static KeyStore generate(List<String> names)
      throws IOException, GeneralSecurityException, InterruptedException {
    Path folder = Files.createTempDirectory("certificate");
    try {
      File file = folder.resolve("store").toFile();
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
      command.addAll(OPTIONS);
      command.addAll(
          List.of(
              "-keystore",
              file.toString(),
              "-ext",
              "san=ip:127.0.0.1,dns:" + String.join(",dns:", names)));
      Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
      if (keytool.waitFor() != 0) {
        throw new IOException(output);
      }
      return KeyStore.getInstance(file, PASSWORD.toCharArray());
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
  }

  private static String pem(String label, byte[] content) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
  }
}
