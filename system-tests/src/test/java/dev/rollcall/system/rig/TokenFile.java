package dev.rollcall.system.rig;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A tokens file with an administrator, and a token for each of some services. */
public final class TokenFile {
  public static final String ADMIN = "administrator-0123456789";

  private final Path file = Project.folder("tokens").resolve("tokens");
  private final Set<String> services = new TreeSet<>();

  public TokenFile(String... services) {
    add(List.of(services));
  }

  public static String of(String service) {
    return "token-0123456789-" + service;
  }

  public static Api asAdmin(String url) {
    return new Api(url, "Authorization", "Bearer " + ADMIN);
  }

  public static Api as(String service, String url) {
    return new Api(url, "Authorization", "Bearer " + of(service));
  }

  public String option() {
    return "--rollcall.security.tokens=" + file;
  }

  public synchronized void add(List<String> names) {
    services.addAll(names);
    write();
  }

  public synchronized void remove(List<String> names) {
    names.forEach(services::remove);
    write();
  }

  /** Leaves no token at all, until the next change. */
  public synchronized void empty() {
    Project.write(file, "");
  }

  private void write() {
    Project.write(
        file,
        services.stream()
            .map(each -> "write." + each + "=" + of(each) + "\n")
            .collect(joining("", "admin=" + ADMIN + "\n", "")));
  }
}
