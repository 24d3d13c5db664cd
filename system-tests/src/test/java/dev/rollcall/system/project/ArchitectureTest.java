package dev.rollcall.system.project;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.rollcall.system.rig.Project;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "registry-core",
                      "registry-api",
                      "nginx-controller",
                      "rollcall-cli",
                      "registry-client",
                      "registry-spring-boot-starter")
                  .map(module -> Project.ROOT.resolve(module + "/target/classes"))
                  .toList());

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.rollcall.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyTheStoreKnowsEtcd() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..core.etcd")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.etcd..", "io.grpc..")
        .check(PRODUCT);
  }

  @Test
  void theDomainKnowsNoFrameworkAndNoFormat() {
    classes()
        .that()
        .resideInAPackage("..core.catalog")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "..core.catalog",
            "..core.gateway",
            "..core.store",
            "java..",
            "com.google.common..",
            "org.pcollections..",
            "reactor.core..",
            "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheKubernetesPackagesKnowKubernetes() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..controller.kubernetes..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.fabric8..")
        .check(PRODUCT);
  }

  @Test
  void renderingDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAnyPackage("..controller.nginx", "..core.routes")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io..", "java.nio.file..", "java.net..", "reactor..")
        .check(PRODUCT);
  }

  @Test
  void nothingDependsOnEurekasProtocol() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..api.eureka..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..api.eureka")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "..api.eureka.bridge",
        "..controller.folder",
        "..controller.kubernetes..",
        "..kubernetes.routes",
        "..kubernetes.export"
      })
  void nothingDependsOnAPartThatCanBeTurnedOff(String part) {
    noClasses()
        .that()
        .resideOutsideOfPackage(part)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(part)
        .check(PRODUCT);
  }

  @Test
  void theMirrorsStateKnowsNoTime() {
    noClasses()
        .that()
        .haveSimpleName("MirrorState")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.time\\..*")
        .check(PRODUCT);
  }

  @Test
  void theCoreKnowsNoWebFramework() {
    noClasses()
        .that()
        .resideInAPackage("dev.rollcall.core..")
        .and()
        .resideOutsideOfPackage("..core.probe")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.springframework.web..", "org.springframework.http..", "reactor.netty..")
        .check(PRODUCT);
  }

  @Test
  void everyRegistrationPassesAdmission() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..core.admission")
        .should()
        .accessTargetWhere(
            describe(
                "Registry.register",
                access -> access.getTarget().getFullName().contains(".Registry.register(")))
        .check(PRODUCT);
  }

  @Test
  void onlyTheSupervisorRunsBackgroundLoops() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.rollcall.core..", "dev.rollcall.api..", "dev.rollcall.controller..")
        .and()
        .resideOutsideOfPackage("..core.loop")
        .should()
        .accessTargetWhere(
            describe(
                "a new thread or a periodic task",
                access ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(
                            "java\\.(lang\\.Thread|util\\.Timer)\\.<init>.*|.*\\.schedule(Periodically|AtFixedRate|WithFixedDelay)\\(.*")))
        .check(PRODUCT);
  }

  @Test
  void noWaitIsMeasuredOnTheWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..controller.confirm",
            "..controller.presence",
            "..core.mirror",
            "..core.reaper",
            "..controller.health",
            "..controller.publish",
            "..api.watch",
            "..core.etcd",
            "..core.loop",
            "dev.rollcall.client")
        .should()
        .accessTargetWhere(
            describe(
                "the time of day",
                access ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(
                            "java\\.time\\.(Clock\\.(instant|millis)|\\w+\\.now)\\(.*|.*currentTimeMillis.*")))
        .check(PRODUCT);
  }

  @Test
  void theReapersRuleDoesNoInputOrOutput() {
    noClasses()
        .that()
        .haveNameMatching(".*reaper\\.(Rule|Groups|Addresses|Silence|Timeline)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("reactor..", "org.slf4j..", "..core.time")
        .check(PRODUCT);
  }

  @Test
  void theRulesForEjectionAndTrialsDoNoInputOrOutput() {
    noClasses()
        .that()
        .haveNameMatching(
            ".*[.](Outliers|Tally|Sample|Trial|Comparison|Counts|Observation)(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("reactor..", "org.slf4j..", "..core.time")
        .check(PRODUCT);
  }

  @Test
  void theClientNeedsOnlyTheJsonLibraryInItsJar() {
    classes()
        .that()
        .resideInAPackage("dev.rollcall.client")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.rollcall.client", "java..", "javax..", "com.grack.nanojson..", "org.jspecify..")
        .check(PRODUCT);
  }
}
