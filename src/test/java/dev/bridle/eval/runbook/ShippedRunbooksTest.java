package dev.bridle.eval.runbook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.bridle.schema.TokenUsage;
import dev.bridle.schema.UserFiles;
import dev.bridle.telemetry.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.ConfigMappings;
import jakarta.ws.rs.HttpMethod;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

/** A runbook that names what Bridle cannot do would be found out during an incident. */
class ShippedRunbooksTest {
    private static final Path ALERTS = Path.of("deploy/prometheus/alerts.yaml");

    private final List<Runbook> runbooks = new Runbooks(Optional::empty).all();

    @Test
    void everyStepIsARealSettingCommandOrRoute() throws ClassNotFoundException {
        List<String> real = Stream.of(settings(), routes(), commands(Class.forName("dev.bridle.cli.BridleCommand")))
                .flatMap(patterns -> patterns)
                .toList();

        assertThat(runbooks.stream().flatMap(Runbook::steps).map(step -> step.replaceAll("\\{\\{.*?}}", "X")))
                .isNotEmpty()
                .allSatisfy(step -> assertThat(real.stream().anyMatch(step::matches))
                        .as(step)
                        .isTrue());
        assertThat(real)
                .noneMatch("bridle.agents.X.no-such-setting=1"::matches)
                .noneMatch("bridle notes undo"::matches);
    }

    @Test
    void eachRunbookHasItsAlertRuleAndEachRuleItsRunbook() {
        Stream<JsonNode> alerts =
                UserFiles.tree(ALERTS).at("/groups/0/rules").valueStream().filter(rule -> rule.has("alert"));

        assertThat(alerts.map(rule -> Stream.of("/alert", "/labels/severity", "/labels/runbook")
                        .map(field -> rule.at(field).asText())
                        .toList()))
                .containsExactlyInAnyOrderElementsOf(runbooks.stream()
                        .map(book -> List.of(book.alertName(), book.severity().name(), book.id()))
                        .toList());
    }

    @Test
    void theAlertsReadCountersThatBridleKeeps() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        Metrics metrics = new Metrics(registry);
        metrics.evalCaseJudged("rag", false);
        metrics.modelCalled("a/x", "ok", Duration.ZERO);
        metrics.toolCalled("bash", false);
        metrics.spent("a/x", TokenUsage.of(1, 1), 1.0);

        assertThat(Pattern.compile("bridle_\\w+_total")
                        .matcher(UserFiles.text(ALERTS))
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .isSubsetOf(registry.getMeters().stream()
                        .map(meter -> meter.getId().getName().replace('.', '_') + "_total")
                        .toList());
    }

    private static Stream<String> settings() {
        return classesIn("dev.bridle.config")
                .filter(type -> type.isAnnotationPresent(ConfigMapping.class))
                .flatMap(type ->
                        ConfigMappings.getProperties(ConfigMappings.ConfigClass.configClass(type)).keySet().stream())
                .map(name -> Pattern.quote(name).replace("*", "\\E\\w+\\Q") + "=.+");
    }

    private static Stream<String> routes() {
        return classesIn("dev.bridle.api")
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .flatMap(method -> Stream.of(method.getAnnotations())
                        .flatMap(verb -> Stream.ofNullable(verb.annotationType().getAnnotation(HttpMethod.class)))
                        .map(verb -> verb.value() + " " + pathOf(method) + "(\\?.*)?"));
    }

    private static String pathOf(Method method) {
        return Stream.<AnnotatedElement>of(method.getDeclaringClass(), method)
                .flatMap(part -> Stream.ofNullable(part.getAnnotation(jakarta.ws.rs.Path.class)))
                .reduce("", (path, part) -> path + "/" + part.value(), String::concat)
                .replace("//", "/")
                .replaceAll("\\{.*?}", "X");
    }

    /** A command with subcommands is named down to one of them. */
    private static Stream<String> commands(AnnotatedElement element) {
        Command command = element.getAnnotation(Command.class);
        String name = element instanceof Method method ? method.getName() : command.name();
        List<String> below = Stream.<AnnotatedElement>concat(
                        Stream.of(command.subcommands()),
                        element instanceof Class<?> type ? Stream.of(type.getDeclaredMethods()) : Stream.empty())
                .filter(member -> member.isAnnotationPresent(Command.class))
                .flatMap(ShippedRunbooksTest::commands)
                .toList();
        return below.isEmpty() ? Stream.of(name + "( X)*") : below.stream().map(rest -> name + " " + rest);
    }

    private static Stream<Class<?>> classesIn(String packageName) {
        return new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages(packageName).stream()
                        .map(JavaClass::reflect);
    }
}
