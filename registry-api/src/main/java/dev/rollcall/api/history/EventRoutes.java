package dev.rollcall.api.history;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import dev.rollcall.api.http.Answer;
import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.http.Query;
import dev.rollcall.api.http.Route;
import dev.rollcall.api.http.RouteGroup;
import dev.rollcall.core.catalog.Catalog;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.history.Entry;
import dev.rollcall.core.history.Event;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.mirror.History;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

/** Lists events, newest first. */
@Component
final class EventRoutes implements RouteGroup {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1000;
  private static final Duration PATIENCE = ofSeconds(1);
  private static final Splitter WORDS = Splitter.onPattern("[\\s,]+").omitEmptyStrings();

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record EventView(
      String time,
      String kind,
      String service,
      String id,
      @Nullable String actor,
      @Nullable String detail) {
    /** Always with milliseconds, so that times also sort as texts. */
    private static final DateTimeFormatter TIME =
        new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

    static EventView of(Event event) {
      return new EventView(
          TIME.format(event.time()),
          event.kind(),
          event.service(),
          event.id(),
          event.actor(),
          event.detail());
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Page(List<EventView> events, @Nullable String cursor, boolean stale) {}

  private final Catalog catalog;
  private final History history;

  EventRoutes(Catalog catalog, History history) {
    this.catalog = catalog;
    this.history = history;
  }

  @Override
  public List<Route> routes() {
    return List.of(Route.get("/v1/events", this::events));
  }

  private Mono<ServerResponse> events(ServerRequest request) {
    Fields query = Query.of(request, "service", "id", "kind", "search", "limit", "cursor");
    int limit = query.integer("limit").orElse(DEFAULT_LIMIT);
    if (limit < 1) {
      throw new InvalidInputException("limit", "must be 1 or more, not " + limit);
    }
    Predicate<Entry> wanted = filter(query);
    return isCurrent()
        .flatMap(
            current ->
                Bodies.offEventLoop(() -> page(wanted, Math.min(limit, MAX_LIMIT), !current)))
        .flatMap(page -> Answer.json(HttpStatus.OK, page));
  }

  /** Catches up, so that an answer has every event that any replica has acknowledged. */
  private Mono<Boolean> isCurrent() {
    return catalog.snapshot().isStale()
        ? Mono.just(false)
        : catalog.refresh().thenReturn(true).timeout(PATIENCE).onErrorReturn(false);
  }

  private static Predicate<Entry> filter(Fields query) {
    String service = query.text("service").map(ServiceNames::normalize).orElse(null);
    String id = query.text("id").orElse(null);
    List<String> kinds = query.commaList("kind");
    List<String> words =
        WORDS.splitToList(query.text("search").orElse("").toLowerCase(Locale.ROOT));
    Entry.Position before = query.text("cursor").map(Entry.Position::parse).orElse(null);
    return entry ->
        (service == null || service.equals(entry.event().service()))
            && (id == null || id.equals(entry.event().id()))
            && (before == null || entry.position().compareTo(before) < 0)
            && (kinds.isEmpty() || kinds.stream().anyMatch(entry.event().kind()::equalsIgnoreCase))
            && (words.isEmpty() || words.stream().allMatch(textOf(entry.event())::contains));
  }

  /** A detail says "HOST port PORT", and people search for HOST:PORT. */
  private static String textOf(Event event) {
    String detail = requireNonNullElse(event.detail(), "");
    return String.join(
            " ",
            event.service() + "/" + event.id(),
            event.kind(),
            requireNonNullElse(event.actor(), ""),
            detail,
            detail.replace(" port ", ":"))
        .toLowerCase(Locale.ROOT);
  }

  private Page page(Predicate<Entry> wanted, int limit, boolean stale) {
    List<Entry> found =
        history.entries().stream()
            .filter(wanted)
            .collect(Comparators.greatest(limit + 1, Entry.OLDEST_FIRST));
    return new Page(
        found.stream().limit(limit).map(entry -> EventView.of(entry.event())).toList(),
        found.size() > limit ? found.get(limit - 1).position().toString() : null,
        stale);
  }
}
