package dev.rollcall.api.canary;

import com.google.common.collect.Lists;
import dev.rollcall.core.catalog.Canary;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.history.Stamp;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** What an operator can decide about a version. Each refuses by throwing, and can be repeated. */
enum Ruling {
  PROMOTE,
  ABORT,
  RETRY;

  /** With no version named, it takes the candidate, and a retry else the last one that failed. */
  Canary apply(Canary canary, Service service, Optional<String> named, Stamp stamp) {
    String version = named.map(name -> known(name, canary, service)).orElseGet(() -> usual(canary));
    Optional<Boolean> passed = canary.verdictOn(version).map(Canary.Verdict::passed);
    String subject = "Version " + Canary.name(version);
    return switch (this) {
      case PROMOTE ->
          passed.orElse(false)
              ? canary
              : canary.passing(version, subject + " was promoted.", stamp.time());
      case ABORT -> {
        if (passed.orElse(false)) {
          throw conflict(subject + " has passed. To take it out of traffic, use maintenance.");
        }
        yield passed.isPresent()
            ? canary
            : canary.failing(version, subject + " was aborted.", stamp.time());
      }
      case RETRY -> {
        if (passed.orElse(false)
            && service.instances().stream().anyMatch(each -> each.isOf(version))) {
          throw conflict(subject + " has passed and has instances, which trials compare with.");
        }
        yield passed.isEmpty()
            ? canary
            : canary.forgetting(version, subject + " is to be tried again.", stamp.time());
      }
    };
  }

  String verb() {
    return name().toLowerCase(Locale.ROOT);
  }

  private String usual(Canary canary) {
    return Optional.ofNullable(canary.candidate())
        .map(Canary.Candidate::version)
        .or(
            () ->
                Lists.reverse(canary.verdicts()).stream()
                    .filter(verdict -> this == RETRY && !verdict.passed())
                    .map(Canary.Verdict::version)
                    .findFirst())
        .orElseThrow(() -> conflict("There is no version to " + verb() + ". " + canary.reason()));
  }

  /** A misspelt version must not seem to work. */
  private static String known(String name, Canary canary, Service service) {
    List<String> versions =
        Stream.concat(
                canary.verdicts().stream().map(Canary.Verdict::version),
                Canary.versionsOf(service.instances()).stream())
            .distinct()
            .toList();
    return versions.stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                conflict(
                    "%s has no version %s; it has %s."
                        .formatted(service.name(), name, Lists.transform(versions, Canary::name))));
  }

  private static ResponseStatusException conflict(String why) {
    return new ResponseStatusException(HttpStatus.CONFLICT, why);
  }
}
