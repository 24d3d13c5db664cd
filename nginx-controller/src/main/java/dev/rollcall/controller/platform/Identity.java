package dev.rollcall.controller.platform;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** This controller's name among its peers. */
@ConfigurationProperties("rollcall.controller")
public record Identity(@DefaultValue("") String name) {
  public Identity {
    if (name.isBlank()) {
      name = "controller-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    }
  }
}
