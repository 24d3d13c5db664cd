package dev.rollcall.core.routes;

import static java.util.stream.Collectors.joining;

import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.input.Fields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * When a request goes on to another instance, besides after an error.
 *
 * @param tries in all, the first included
 * @param statuses sorted
 */
public record Retry(Optional<Integer> tries, List<Integer> statuses, boolean onTimeout) {
  public static final Retry USUAL = new Retry(Optional.empty(), List.of(), false);

  /** Bounds the instances that one deadly request can reach. */
  private static final int FEW_TRIES = 3;

  /** nginx can try again after no others. */
  private static final List<String> STATUSES =
      List.of("403", "404", "429", "500", "502", "503", "504");

  static Retry parse(Fields fields) {
    fields.allowOnly(List.of("tries", "statuses", "onTimeout"), List.of());
    Optional<Integer> tries = fields.integer("tries");
    tries.ifPresent(count -> Limits.requireBetween("retry.tries", count, 1, 100));
    List<Integer> statuses =
        fields.commaList("statuses").stream().map(Retry::status).distinct().sorted().toList();
    boolean onTimeout = fields.flag("onTimeout").orElse(false);
    return new Retry(
        tries.or(() -> Optional.of(FEW_TRIES).filter(few -> onTimeout || !statuses.isEmpty())),
        statuses,
        onTimeout);
  }

  public String describe() {
    return tries
            .map(count -> "at most " + count + (count == 1 ? " try" : " tries"))
            .orElse("the usual tries")
        + Stream.concat(
                statuses.stream().map(String::valueOf),
                Stream.of("a timeout").filter(word -> onTimeout))
            .map(cause -> ", also after " + cause)
            .collect(joining());
  }

  private static int status(String text) {
    if (!STATUSES.contains(text)) {
      throw new InvalidInputException(
          "retry.statuses", "may have " + String.join(", ", STATUSES) + ", not " + text);
    }
    return Integer.parseInt(text);
  }
}
