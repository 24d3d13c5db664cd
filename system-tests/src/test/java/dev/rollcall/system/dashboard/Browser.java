package dev.rollcall.system.dashboard;

import static dev.rollcall.system.rig.Project.unchecked;
import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Project;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.Alert;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.UnexpectedAlertBehaviour;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, which can reach nothing but loopback. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Project.program("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    options.setUnhandledPromptBehaviour(UnexpectedAlertBehaviour.IGNORE);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(Project.program("chromedriver")))
                .build(),
            options);
    emulate(1360, 760, "light");
  }

  /** Loads the page anew, also if only the fragment differs. */
  void open(String url) {
    driver.get("about:blank");
    driver.get(url);
  }

  void emulate(int width, int height, String scheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", width < 600));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** Runs a check at a laptop's width and at a phone's, and takes a screenshot of each. */
  void atEachWidth(String screenshot, Runnable check) {
    try {
      for (int width : List.of(1280, 390)) {
        emulate(width, 800, "light");
        check.run();
        assertThat((Long) run("return document.documentElement.scrollWidth"))
            .isLessThanOrEqualTo(width);
        screenshot(screenshot + "-" + width);
      }
    } finally {
      emulate(1360, 760, "light");
    }
  }

  /** The ids on the cards, in their order. */
  List<String> cards() {
    return driver.findElements(By.cssSelector("[data-instance]")).stream()
        .map(card -> card.getDomAttribute("data-instance"))
        .toList();
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** The button of an instance's card whose label begins so. */
  WebElement button(String id, String label) {
    return find(card(id) + " button[aria-label^='" + label + "']");
  }

  static String card(String id) {
    return "[data-instance='" + id + "']";
  }

  void doubleClick(WebElement element) {
    new Actions(driver).doubleClick(element).perform();
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  Alert awaitQuestion() {
    eventually(() -> driver.switchTo().alert());
    return driver.switchTo().alert();
  }

  /** Opens the page in a new window, since a tab in the background could be spared its requests. */
  void openAnother(String url) {
    driver.switchTo().newWindow(WindowType.WINDOW).get(url);
  }

  void closeOthers() {
    String own = driver.getWindowHandle();
    driver.getWindowHandles().stream()
        .filter(other -> !other.equals(own))
        .forEach(other -> driver.switchTo().window(other).close());
    driver.switchTo().window(own);
  }

  String url() {
    return driver.getCurrentUrl();
  }

  void reload() {
    driver.navigate().refresh();
  }

  /** Each card's id and place in the window. */
  List<?> places() {
    return (List<?>)
        run(
            "return [...document.querySelectorAll('[data-instance]')].map(card =>"
                + " card.dataset.instance + ' ' + card.getBoundingClientRect().top)");
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  void awaitText(String selector, String... texts) {
    eventually(() -> assertThat(find(selector).getText()).contains(texts));
  }

  Object run(String script) {
    return driver.executeScript(script);
  }

  List<String> consoleErrors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** For a person to look at. */
  void screenshot(String name) {
    Path folder = Project.ROOT.resolve("system-tests/target/screenshots");
    unchecked(
        () ->
            Files.write(
                Files.createDirectories(folder).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES)));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
