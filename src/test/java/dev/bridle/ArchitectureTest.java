package dev.bridle;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> LAYERS = List.of(
            "schema",
            "config",
            "store",
            "telemetry",
            "model",
            "tool",
            "context",
            "agent",
            "session",
            "eval",
            "api",
            "cli");

    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.bridle");

    @Test
    void eachPackageDependsOnlyOnThoseBeforeIt() {
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            String[] later = LAYERS.stream()
                    .skip(i + 1L)
                    .map(name -> "dev.bridle." + name + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("dev.bridle." + LAYERS.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(SOURCE);
        }
    }

    @Test
    void theVocabularyKnowsNoFramework() {
        noClasses()
                .that()
                .resideInAPackage("dev.bridle.schema..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.quarkus..", "jakarta..", "io.smallrye..", "io.vertx..")
                .check(SOURCE);
    }

    @Test
    void theLoopKnowsNoHttpSqlOrVendor() {
        noClasses()
                .that()
                .resideInAPackage("dev.bridle.agent..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.vertx..", "jakarta.ws..", "java.sql..", "dev.bridle.store..", "dev.bridle.model.*..")
                .check(SOURCE);
    }
}
