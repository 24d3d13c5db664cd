package dev.rollcall.controller.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.core.text.Gzip;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** How a file is laid out in a ConfigMap, which holds 1 MiB. */
final class ConfigMapContent {
  static final String GZIP_KEY = ConfigFile.NAME + ".gz";

  private static final int PLAIN_LIMIT = 900_000;
  private static final int LIMIT = 1 << 20;
  private static final Pattern COMMENT = Pattern.compile(" # .*");

  private ConfigMapContent() {}

  static String fit(String body) {
    return body.length() > PLAIN_LIMIT ? COMMENT.matcher(body).replaceAll("") : body;
  }

  /** Plain text while it fits, so that kubectl shows the upstreams. */
  static ConfigMap holding(ConfigFile file, ConfigMap target) {
    String text = file.text();
    boolean plain = file.body().length() <= PLAIN_LIMIT;
    return new ConfigMapBuilder(target)
        .withData(plain ? Map.of(ConfigFile.NAME, text) : Map.of())
        .withBinaryData(
            plain ? Map.of() : Map.of(GZIP_KEY, Base64.getEncoder().encodeToString(gzip(text))))
        .build();
  }

  static ConfigFile read(ConfigMap source) {
    String plain = source.getData().get(ConfigFile.NAME);
    if (plain != null) {
      return ConfigFile.parse(plain);
    }
    byte[] packed = Base64.getDecoder().decode(source.getBinaryData().getOrDefault(GZIP_KEY, ""));
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      return ConfigFile.parse(new String(in.readAllBytes(), UTF_8));
    } catch (IOException emptiedOrEdited) {
      return ConfigFile.parse("");
    }
  }

  private static byte[] gzip(String text) {
    byte[] packed = Gzip.compress(text.getBytes(UTF_8));
    if (packed.length > LIMIT) {
      throw new IllegalStateException(
          "The gateway's file is "
              + packed.length
              + " bytes after gzip, and a ConfigMap holds 1 MiB; the last file stays");
    }
    return packed;
  }
}
