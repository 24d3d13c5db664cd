package dev.rollcall.system.rig;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;

/** Self-signed certificates, made by OpenSSL. */
public final class Certificates {
  private Certificates() {}

  /** Gives a new folder with tls.crt and tls.key, for 127.0.0.1 and with this common name. */
  public static Path make(String name) {
    return make(name, "rsa:2048");
  }

  /** Takes the arguments of OpenSSL's -newkey. */
  public static Path make(String name, String key) {
    Path folder = Project.folder("certificate");
    Shell.run(
        "sh",
        "-c",
        "cd $1 && $0 req -x509 -newkey $3 -nodes -days 1 -subj /CN=$2 -addext"
            + " subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt",
        Project.program("openssl"),
        folder.toString(),
        name,
        key);
    return folder;
  }

  /** Has scripts/peer-certificates make or renew those of some sites, each given as NAME=HOST. */
  public static Path forSites(Path folder, String... sites) {
    Project.program("openssl");
    Shell.run(
        Lists.asList("scripts/peer-certificates", folder.toString(), sites).toArray(String[]::new));
    return folder;
  }

  /** Copies as new files, the way a Secret changes. */
  public static void install(Path from, Path to, String... files) {
    for (String file : files.length == 0 ? List.of("tls.key", "tls.crt") : List.of(files)) {
      Project.write(to.resolve(file), Project.read(from.resolve(file)));
    }
  }
}
