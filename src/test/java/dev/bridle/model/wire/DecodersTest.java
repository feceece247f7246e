package dev.bridle.model.wire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bridle.model.Contract;
import dev.bridle.model.Vendor;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import io.vertx.core.MultiMap;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which real servers stray from their dialect, and the limits on what any of them may send. */
class DecodersTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'function':{'name':'add','arguments':'{`a`:1}'}} {'function':{'name':'add','arguments':'{`a`:2}'}}",
                "{'index':0,'id':'x','function':{'name':'add','arguments':'{`a`:1}'}} {'index':1,'id':'x','function':{'name':'add','arguments':'{`a`:2}'}}",
                "{'index':0,'id':'x','function':{'name':'add','arguments':'{`a`:1}'}} {'index':0,'id':'y','function':{'name':'add','arguments':'{`a`:2}'}}",
                "{'index':1,'id':'x','function':{'name':'add','arguments':'{`a`'}} {'index':1,'id':'y','function':{'name':'add','arguments':':1}'}} {'index':2,'function':{'name':'add','arguments':'{`a`:2}'}}",
                "{'index':-1,'function':{'name':'add','arguments':'{`a`'}} {'index':-1,'id':'','function':{'name':'','arguments':':1}'}} {'index':-1,'function':{'name':'add','arguments':'{`a`:2}'}}"
            })
    void chatCallsAreToldApartWhateverTheirIdsAndIndexes(String fragments) {
        String lines = Arrays.stream(fragments.split(" "))
                .map(fragment -> "{'choices':[{'delta':{'tool_calls':[" + fragment + "]}}]} ")
                .collect(Collectors.joining());

        Reply reply = read(Vendor.OPENAI_CHAT, lines + "[DONE]");

        assertThat(Contract.calls(reply)).containsExactly("add{\"a\":1}", "add{\"a\":2}");
        assertThat(reply.stopReason()).isEqualTo(StopReason.TOOL_CALL);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type':'response.output_item.added','item':{'type':'function_call','call_id':'c','name':'add'}} {'type':'response.function_call_arguments.delta','item_id':'c','delta':'{`a`:1}'} {'type':'response.completed','response':{'output':[{'type':'function_call','call_id':'c','name':'add','arguments':'{`a`:1}'}]}}",
                "{'type':'response.output_item.added','output_index':0,'item':{'type':'function_call','id':'1','name':'add'}} {'type':'response.function_call_arguments.done','output_index':0,'item_id':'2','arguments':'{`a`:1}'} {'type':'response.completed','response':{}}",
                "{'type':'response.completed','response':{'output':[{'type':'function_call','name':'add','arguments':'{`a`:1}'}]}}"
            })
    void aResponsesCallIsReadOnceWhereverItsArgumentsCome(String events) {
        assertThat(Contract.calls(read(Vendor.OPENAI_RESPONSES, events))).containsExactly("add{\"a\":1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'choices':[{'message':{'content':'Hello'},'delta':{'content':''},'finish_reason':'stop'}]}",
                "{'choices':[{'message':{'content':''},'delta':{'content':'Hello'},'finish_reason':'stop'}]}",
                "{'choices':[{'message':{'content':'He'},'delta':{'content':'He'}}]} {'choices':[{'message':{'content':'Hello'},'delta':{'content':'llo'},'finish_reason':'stop'}]}"
            })
    void aMessageBesideADeltaIsReadOnce(String events) {
        assertThat(read(Vendor.OPENAI_CHAT, events).text()).isEqualTo("Hello");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            OPENAI_CHAT      | LENGTH  | {'choices':[{'delta':{},'finish_reason':'length'}]}
            OPENAI_CHAT      | REFUSAL | {'choices':[{'delta':{'refusal':'No.'},'finish_reason':'stop'}]}
            OPENAI_RESPONSES | LENGTH  | {'type':'response.incomplete','response':{}}
            OPENAI_RESPONSES | REFUSAL | {'status':'incomplete','incomplete_details':{'reason':'content_filter'}}
            ANTHROPIC        | REFUSAL | {'type':'message_delta','delta':{'stop_reason':'refusal'}} {'type':'message_stop'}
            ANTHROPIC        | LENGTH  | {'type':'content_block_start','content_block':{'type':'tool_use','name':'add','input':{}}} {'type':'content_block_stop'} {'type':'message_delta','delta':{'stop_reason':'max_tokens'}} {'type':'message_stop'}
            ANTHROPIC        | END     | {'type':'content_block_start','content_block':{'type':'server_tool_use','name':'search'}} {'type':'content_block_delta','delta':{'type':'input_json_delta','partial_json':'{}'}} {'type':'message_stop'}
            GEMINI           | REFUSAL | {'promptFeedback':{'blockReason':'OTHER'}}
            GEMINI           | LENGTH  | {'candidates':[{'finishReason':'MAX_TOKENS'}]}
            GEMINI           | ERROR   | {'candidates':[{'finishReason':'MALFORMED_FUNCTION_CALL'}]}
            OLLAMA           | LENGTH  | {'done':true,'done_reason':'length'}
            """)
    void endingsAreNormalisedAndUsageIsNeverInvented(Vendor vendor, StopReason expected, String events) {
        assertThat(read(vendor, events))
                .extracting(Reply::stopReason, Reply::usage)
                .containsExactly(expected, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            OPENAI_CHAT      | RATE_LIMITED | {'error':{'code':429,'message':'later'}}
            OPENAI_CHAT      | BAD_REQUEST  | {'error':{'type':'invalid_request_error','message':'InternalError'}}
            OPENAI_RESPONSES | OVERLOADED   | {'type':'response.failed','response':{'error':{'code':'server_error'}}}
            ANTHROPIC        | OVERLOADED   | {'type':'error','error':{'type':'overloaded_error'}}
            GEMINI           | OVERLOADED   | {'error':{'code':503,'status':'UNAVAILABLE'}}
            OLLAMA           | BAD_RESPONSE | <html>
            """)
    void anErrorInsideA200IsClassed(Vendor vendor, String code, String events) {
        assertThat(read(vendor, events).error().code()).isEqualTo("MODEL_" + code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            400 | AUTH_FAILED      | API key not valid.
            403 | AUTH_FAILED      | Forbidden
            429 | RATE_LIMITED     | Too many tokens a minute.
            500 | CONTEXT_OVERFLOW | The request exceeds the available context size.
            400 | CONTEXT_OVERFLOW | prompt is too long: 9 tokens > 8 maximum
            404 | BAD_REQUEST      | No such model.
            408 | TIMEOUT          | Sorry.
            502 | OVERLOADED       | <html>Bad gateway</html>
            """)
    void aRefusalIsClassedByStatusAndWords(int status, String code, String body) {
        assertThat(ProviderErrors.ofResponse(status, body, MultiMap.caseInsensitiveMultiMap())
                        .failure()
                        .code())
                .isEqualTo("MODEL_" + code);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"error":{"message":"<400> No such tool."}} | HTTP 400 <400> No such tool.
            <!DOCTYPE html><title>Sorry</title>         | HTTP 400
            """)
    void aRefusalKeepsItsWordsButNoPage(String body, String message) {
        assertThat(ProviderErrors.ofResponse(400, body, MultiMap.caseInsensitiveMultiMap()))
                .hasMessage(message);
    }

    @Test
    void aDateThatHasPassedAsksForNoWait() {
        MultiMap passed = MultiMap.caseInsensitiveMultiMap().set("Retry-After", "Wed, 21 Oct 2015 07:28:00 GMT");

        assertThat(ProviderErrors.ofResponse(429, "", passed).retryAfter()).isZero();
    }

    @Test
    void theWaitIsReadFromAHeaderOrFromGooglesBody() {
        MultiMap none = MultiMap.caseInsensitiveMultiMap();
        MultiMap seconds = MultiMap.caseInsensitiveMultiMap().set("Retry-After", "7");

        assertThat(ProviderErrors.ofResponse(429, "", seconds).retryAfter()).hasSeconds(7);
        assertThat(ProviderErrors.ofResponse(429, "{\"error\":{\"details\":[{\"retryDelay\":\"48s\"}]}}", none)
                        .retryAfter())
                .hasSeconds(48);
    }

    @ParameterizedTest
    @ValueSource(strings = {"data: {\"text\":\"", "{\"text\":\"", ":"})
    void anEndlessLineIsRefused(String start) {
        List<byte[]> pieces =
                new ArrayList<>(Collections.nCopies(17, "x".repeat(1 << 20).getBytes(StandardCharsets.UTF_8)));
        pieces.add(0, start.getBytes(StandardCharsets.UTF_8));

        assertRefused(Contract.check(Vendor.OPENAI_CHAT.decode(pieces)), "larger than 16 MB");
    }

    @Test
    void aReplyIsLimitedInSizeCallsAndNesting() {
        String megabyte = "{'message':{'content':'" + "x".repeat(1 << 20) + "'}} ";
        String call = "{'message':{'tool_calls':[{'function':{'name':'add'}}]}} ";

        assertRefused(read(Vendor.OLLAMA, megabyte.repeat(17)), "larger than 16 MB");
        assertRefused(read(Vendor.OLLAMA, call.repeat(1001)), "more than 1000 tool calls");
        assertRefused(read(Vendor.OLLAMA, "{'a':".repeat(300) + "1" + "}".repeat(300)), "too complex");
    }

    private static void assertRefused(Reply reply, String cause) {
        assertThat(reply.error().code()).isEqualTo("MODEL_BAD_RESPONSE");
        assertThat(reply.error().message()).contains(cause);
    }

    /** A space ends an event; {@code '} is a quote, and a backtick an escaped one. */
    private static Reply read(Vendor vendor, String events) {
        return vendor.read(events.replace(' ', '\n').replace('\'', '"').replace("`", "\\\""));
    }
}
