package dev.rollcall.core.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouteFileTest {
  private static final String TWO_ROUTES =
      """
      # A comment, and an empty first document.
      ---
      apiVersion: rollcall.dev/v1alpha1
      kind: ServiceRoute
      metadata: {name: first, namespace: ignored}
      spec:
        service: pay # a comment
        paths: [/pay/**]
      ---
      apiVersion: rollcall.dev/v1alpha1
      kind: ServiceRoute
      metadata: {name: second}
      spec:
        service: sms
        paths: sms/
        timeout: 30
      ---
      """;

  @Test
  void aMergeKeyGivesWhatTheInstanceLeavesOut() {
    String start =
        "{apiVersion: rollcall.dev/v1alpha1, kind: StaticService, metadata: {name: db}, spec:"
            + " {instances: [";
    String first = "{id: a, host: db, port: 1}, ";

    assertThat(
            parse(start + "&a " + first + "&b {id: b, <<: *a, port: 2}, {<<: [*b, *a], id: c}]}}"))
        .isEqualTo(
            parse(start + first + "{id: b, host: db, port: 2}, {id: c, host: db, port: 2}]}}"))
        .matches(file -> file.problems().isEmpty());
    assertThat(
            parse(
                    start
                        + "&a "
                        + first
                        + IntStream.range(0, 200)
                            .mapToObj("{<<: *a, id: i%d}, "::formatted)
                            .collect(joining())
                        + "]}}")
                .problems())
        .isEmpty();
    assertThat(parse(start + "{<<: a}]}}").problems())
        .containsExactly("line 1: spec.instances[0] has a << that names no object");
    assertThat(parse(start + "&a {<<: *a}]}}").problems())
        .containsExactly("line 1: document is nested too deeply");
  }

  @Test
  void manyDocumentsOfAliasesAreRefusedTogether() {
    String tenfold =
        IntStream.range(1, 6)
            .mapToObj(level -> "&a" + level + " [" + ("*a" + (level - 1) + ", ").repeat(10) + "]")
            .collect(joining(", ", "[&a0 x, ", "]\n---\n"));

    assertThat(parse(tenfold.repeat(100)).problems())
        .singleElement()
        .asString()
        .contains("its aliases");
  }

  @Test
  void aFileInLatin1IsToldWhereAndHowToSaveIt() {
    byte[] latin1 = TWO_ROUTES.replace("a comment", "café au lait").getBytes(ISO_8859_1);

    assertThat(RouteFile.parse(latin1).problems())
        .containsExactly("line 7: is in another encoding; save the file as UTF-8");
  }

  @Test
  void lineEndingsAndAByteOrderMarkChangeNothing() {
    RouteFile clean = parse(TWO_ROUTES);

    assertThat(clean.problems()).isEmpty();
    assertThat(clean.specs().row(Kind.ROUTE)).containsOnlyKeys("first", "second");
    assertThat(parse("\uFEFF" + TWO_ROUTES.replace("\n", "\r\n"))).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timeuot: 30                          | timeuot is not a known field
          timeout: soon                        | timeout must be a duration
          maxBodySize: 0                       | maxBodySize must be a size
          stripPrefix: 1                       | stripPrefix must be true or false
          hosts: [shop.test:80]                | hosts must be DNS names
          split: [{version: v1, percent: 90}]  | split must add up to 100
          service: twice                       | service is given twice
          pins: {equals: a, version: v2}       | pins need either a header or a cookie
          pins: {header: a b, equals: a}       | pins.header must be up to 64
          pins: {cookie: a, version: v2}       | pins.equals is required
          """)
  void aFaultIsReportedWithItsLineAndSparesTheOtherRoutes(String line, String message) {
    RouteFile file = parse(TWO_ROUTES.replace("timeout: 30", line));

    assertThat(file.problems()).singleElement().asString().startsWith("line 16: " + message);
    assertThat(file.specs().row(Kind.ROUTE)).containsOnlyKeys("first");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
{host: a, port: 0}                       | instances[1].port must be from 1
{host: a}                                | instances[1].port is required
{host: a, port: 1, prot: tcp}            | instances[1].prot is not a known field
{host: a, port: 1, healthCheck: {}}      | instances[1].healthCheck.path is required
{host: db, port: 5432}                   | instances[1].id db:5432 is used twice
db:5432                                  | instances[1] must be an object
""")
  void aStaticServicesFaultNamesItsInstanceFieldAndLine(String second, String message) {
    RouteFile file =
        parse(
"""
apiVersion: rollcall.dev/v1alpha1
kind: staticservice
metadata: {name: first}
spec:
  instances:
    - {host: db, port: 5432}
    - %s
    - {host: c, port: 3}
"""
                    .formatted(second)
                + TWO_ROUTES);

    assertThat(file.problems()).singleElement().asString().startsWith("line 7: " + message);
    assertThat(file.specs().rowKeySet()).containsExactly(Kind.ROUTE);
  }

  private static RouteFile parse(String text) {
    return RouteFile.parse(text.getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"!%e", "a: !x%20 b", "a: \"\\UFFFFFFFF\"", "a: &a [*a]", "\0"})
  void yamlThatTripsTheParserIsAProblemLikeAnyOther(String text) {
    assertThat(parse(text).problems()).singleElement().asString().startsWith("line 1: ");
  }

  @Test
  void aliasesThatMultiplyAreRefusedBeforeTheyFillTheHeap() {
    StringBuilder text = new StringBuilder("a0: &a0 [" + "x,".repeat(100) + "]\n");
    for (int level = 1; level <= 10; level++) {
      text.append("a%d: &a%<d [%s]\n".formatted(level, ("*a" + (level - 1) + ", ").repeat(5)));
    }

    assertThat(parse(text.toString()).problems())
        .singleElement()
        .asString()
        .contains("is too large");
  }
}
