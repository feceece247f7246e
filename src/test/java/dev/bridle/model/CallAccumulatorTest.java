package dev.bridle.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallAccumulatorTest {
    private final CallAccumulator calls = new CallAccumulator();

    @Test
    void joinsInterleavedCallsAndForgetsEachWhenItIsComplete() {
        calls.start("a", "add");
        calls.start("b", "now");
        calls.append("a", "{\"x\":");
        calls.append("b", "{}");
        calls.append("a", "1}");

        assertThat(calls.finish("a", false)).isEqualTo(Block.toolCall("a", "add", Json.parse("{\"x\":1}")));
        assertThat(calls.openIds()).containsExactly("b");
        assertThatThrownBy(() -> calls.append("a", "}"))
                .isInstanceOf(ModelFault.class)
                .hasMessageContaining("unknown tool call 'a'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "null"})
    void noArgumentsAreAnEmptyObject(String arguments) {
        assertThat(finished(arguments, false).input()).isEqualTo(Json.object());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"x\":", "[1]", "{} {}"})
    void argumentsThatAreCutOffOrNoObjectGiveABrokenCall(String arguments) {
        Block.ToolCall call = finished(arguments, true);

        assertThat(call.input()).isNull();
        assertThat(call.rawInput()).isEqualTo(arguments);
        assertThat(call.error()).isNotNull();
    }

    private Block.ToolCall finished(String arguments, boolean cutOff) {
        calls.start("a", "add");
        calls.append("a", arguments);
        return calls.finish("a", cutOff);
    }
}
