package dev.bridle.cli.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.agent.AgentEvent;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.schema.Json;
import org.junit.jupiter.api.Test;

class ReflectionFeatureTest {

    @Test
    void recordsEnumsAndAnnotatedTypesAreDataAndNothingElseIs() {
        assertThat(new Class<?>[] {Event.RunEnd.class, RunStop.class, Event.class, AgentEvent.Live.class})
                .allMatch(ReflectionFeature::isData);
        assertThat(ReflectionFeature.isData(Json.class)).isFalse();
    }
}
