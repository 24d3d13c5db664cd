package dev.rollcall.controller.platform;

import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.text.NamePatterns;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How this site and others stand in for each other. A bad URL or pattern is reported as a problem,
 * since stopping would hold up local changes.
 *
 * @param exports patterns of the services that peers may call
 * @param peerTlsDir has ca.crt, tls.crt and tls.key
 */
@ConfigurationProperties("rollcall")
public record SiteSettings(
    @DefaultValue List<String> exports,
    @DefaultValue Map<String, Peer> peers,
    @DefaultValue("") String peerTlsDir) {
  /**
   * Another site.
   *
   * @param services patterns of those to take from it
   * @param priority the lowest comes first
   */
  public record Peer(
      @DefaultValue("") String url, @DefaultValue List<String> services, int priority) {
    public NamePatterns taken() {
      return patterns(services);
    }
  }

  public NamePatterns exported() {
    return patterns(exports);
  }

  private static NamePatterns patterns(List<String> texts) {
    return new NamePatterns(
        texts.stream().map(ServiceNames::normalize).filter(each -> !each.isEmpty()).toList());
  }
}
