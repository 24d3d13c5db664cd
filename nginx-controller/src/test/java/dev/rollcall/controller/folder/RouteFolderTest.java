package dev.rollcall.controller.folder;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.routes.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteFolderTest {

  @TempDir private Path folder;
  private final ManualClock clock = new ManualClock();

  @Test
  void aBrokenFileKeepsItsLastGoodRoutesAndTheirAgeAcrossARestart() throws IOException {
    declare("older", "/a");
    start().refresh();
    clock.advance(ofSeconds(1));
    Files.writeString(folder.resolve("older.yaml"), "spec: a: b");
    declare("a-rival", "/a");

    RouteFolder restarted = start();

    assertThat(restarted.table().routes()).extracting(Route::name).containsExactly("older");
    assertThat(restarted.problems().size()).isEqualTo(2);
  }

  /** The sample is as release 0.1.0 wrote it. Never change it. */
  @Test
  void aRouteThatTheFirstReleaseSavedStillStandsInForItsBrokenFile() throws IOException {
    Files.writeString(folder.resolve("shop.yaml"), "broken: [");
    String saved =
        """
        {"shop":{"file":"shop.yaml","createdMillis":1,"spec":{"service":"pay","hosts":["shop.test"],\
        "paths":["/shop"],"stripPrefix":true,"timeout":"20s","split":[{"version":"v2","percent":100}]}}}\
        """;
    Files.writeString(folder.resolve(".routes.json"), saved);

    assertThat(start().table().routes()).extracting(Route::name).containsExactly("shop");
    assertThat(folder.resolve(".routes.json")).hasContent(saved);
  }

  @Test
  void whatALaterReleaseSavedIsCarriedThroughAndHoldsUpNoOtherRoute() throws IOException {
    declare("plain", "/a");
    Files.writeString(folder.resolve("pinned.yaml"), "not a route in this release");
    String saved =
        """
        {"pinned":{"file":"pinned.yaml","createdMillis":1,"spec":{"service":"pay","later":[]}},\
        "plain":{"file":"plain.yaml","createdMillis":2,"spec":{"service":"pay","paths":"/a"},"later":true}}\
        """;
    Files.writeString(folder.resolve(".routes.json"), saved);

    assertThat(start().table().routes()).extracting(Route::name).containsExactly("plain");
    assertThat(folder.resolve(".routes.json")).hasContent(saved);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          spec: {service: Pay, auth: {service: login}}                   | pay
          spec: {auth: {service: login, path: /}, service: pay, x: 1}    | pay
          spec: {service: pay, auth: {service: login, path: /}           | pay
          spec:>  service: pay>  auth:>  path: /check                    | pay
          spec:>  service: pay>auth: {service: login, path: /}           | pay
          spec:>  service: pay>   timeout: 1s: 2>  auth: {service: login} | pay
          spec: {service: pay, auth: {service: login, path: /}}>--->a: [ | pay
          spec: {service: pay, x: 1} # auth: later                       | ''
          spec: {service: pay, auth: {service: login, path: /}}>--->a: b | ''
          """)
  void aRouteThatNamesAuthAndIsNotInForceClosesItsService(String lines, String closed)
      throws IOException {
    Files.writeString(
        folder.resolve("guard.yaml"),
        ("apiVersion: rollcall.dev/v1alpha1>kind: ServiceRoute>metadata: {name: guard}>" + lines)
            .replace(">", "\r\n"));

    assertThat(String.join(" ", start().table().closed().keySet())).isEqualTo(closed);
  }

  @Test
  void authThatIsAddedWithAFaultOrUnderANameThatIsTakenClosesItsService() throws IOException {
    declare("shop", "/a");
    RouteFolder running = start();
    assertThat(running.table().closed()).isEmpty();
    String open = Files.readString(folder.resolve("shop.yaml"));

    declare("shop", "/a, auth: {service: login}");
    assertThat(running.refresh().closed()).containsOnlyKeys("pay");

    Files.writeString(folder.resolve("shop.yaml"), open);
    Files.writeString(
        folder.resolve("twin.yaml"), open.replace("/a", "/a, auth: {service: login, path: /}"));
    assertThat(running.refresh().closed()).containsOnlyKeys("pay");
  }

  private RouteFolder start() {
    return new RouteFolder(folder, folder, clock);
  }

  private void declare(String name, String path) throws IOException {
    Files.writeString(
        folder.resolve(name + ".yaml"),
        "{apiVersion: rollcall.dev/v1alpha1, kind: ServiceRoute, metadata: {name: %s}, spec: {service: pay, paths: %s}}"
            .formatted(name, path));
  }
}
