package dev.bridle.tool;

import static dev.bridle.testing.BridleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.schema.Block;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.SpanParent;
import io.quarkus.test.junit.QuarkusTest;
import io.quarkus.test.junit.QuarkusTestProfile;
import io.quarkus.test.junit.TestProfile;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
@TestProfile(ToolBeanTest.Settings.class)
class ToolBeanTest {
    public static class Settings implements QuarkusTestProfile {
        @Override
        public Map<String, String> getConfigOverrides() {
            return Map.of(
                    "bridle.workspace", "target/tool-bean/workspace",
                    "bridle.data-dir", "target/tool-bean/data",
                    "bridle.permissions.deny", "word_count(private*)",
                    "quarkus.otel.sdk.disabled", "true",
                    "quarkus.http.test-port", "0");
        }
    }

    @Inject
    Toolboxes toolboxes;

    @Inject
    Workspaces workspaces;

    @Test
    void oneBeanIsOfferedValidatedRuledOnAndRun() {
        Workspace workspace = workspaces.of(Workspace.LOCAL_USER);
        Toolbox box = toolboxes.open(workspace, null).await().atMost(PATIENCE);
        Block.ToolCall call = TestTools.call("word_count", "text", "one two three");

        assertThat(box.specs()).extracting(ToolSpec::name).contains("word_count", "bash");
        assertThat(box.fault(TestTools.call("word_count")).orElseThrow()).contains("'text'");
        assertThat(Stream.of(call, TestTools.call("word_count", "text", "private words"))
                        .map(each -> box.decide(each, List.of())
                                .await()
                                .atMost(PATIENCE)
                                .decision()))
                .containsExactly(Decision.ALLOW, Decision.DENY);
        ToolContext context = new ToolContext(workspace, "session_1", text -> {}, SpanParent.none());
        assertThat(box.run(call, context).await().atMost(PATIENCE)).isEqualTo(ToolResult.of("3 words"));
    }
}
