package dev.rollcall.system.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.rollcall.system.rig.Project;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "registry-core",
                      "registry-api",
                      "nginx-controller",
                      "registry-client",
                      "registry-spring-boot-starter")
                  .map(module -> Project.ROOT.resolve(module + "/target/classes"))
                  .toList());

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.rollcall.(*).(*)..").should().beFreeOfCycles().check(PRODUCT);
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
        .resideInAnyPackage("..controller.nginx", "..controller.routes")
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

  @Test
  void theClientNeedsOnlyJackson() {
    classes()
        .that()
        .resideInAPackage("dev.rollcall.client")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.rollcall.client", "java..", "javax..", "tools.jackson..", "org.jspecify..")
        .check(PRODUCT);
  }
}
