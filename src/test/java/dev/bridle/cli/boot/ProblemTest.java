package dev.bridle.cli.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bridle.config.RunSettings;
import dev.bridle.schema.Rejected;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProblemTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bridle.limits.max-turns | many   | bridle.limits.max-turns: "many" is not a valid value
            bridle.limits.max-turns | ''     | bridle.limits.max-turns: needs a value
            bridle.limits.max-turns | ${N}   | bridle.limits.max-turns: refers to N, which is not set
            bridle.timeouts.drain   | soon   | bridle.timeouts.drain: "soon" is not a valid value
            bridle.limits.maxturns  | 3      | bridle.limits.maxturns: there is no such setting (in my.properties)
            """)
    void aWrongSettingIsOneLineThatBeginsWithItsName(String name, String value, String line) {
        Throwable failure = catchThrowable(() -> new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .addDiscoveredConverters()
                .withSources(new PropertiesConfigSource(Map.of(name, value), "my.properties", 100))
                .withMapping(RunSettings.class)
                .build());

        assertThat(Problem.of(new RuntimeException(failure))).contains(new Problem(line, 2));
    }

    @Test
    void anOutageIsNotTheUsersMistakeAndADefectIsNotHidden() {
        assertThat(Problem.of(new Rejected(Rejected.Kind.UNAVAILABLE, "UNAVAILABLE", "down")))
                .contains(new Problem("down", 1));
        assertThat(Problem.of(new IllegalStateException())).isEmpty();
    }
}
