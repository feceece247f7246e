package dev.bridle.model;

import dev.bridle.model.anthropic.AnthropicDialect;
import dev.bridle.model.gemini.GeminiDialect;
import dev.bridle.model.ollama.OllamaDialect;
import dev.bridle.model.openai.ChatDialect;
import dev.bridle.model.openai.ResponsesDialect;
import dev.bridle.model.wire.BodyReader;
import dev.bridle.model.wire.Dialect;
import dev.bridle.model.wire.ToolNames;
import dev.bridle.schema.Reply;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * One reply in each dialect, streamed and whole: signed {@link #REASONING}, {@link #TEXT}, then {@code add} and
 * {@code now}, for 30 tokens in (10 of them cached) and 12 out.
 */
public enum Vendor {
    OPENAI_CHAT(new ChatDialect(), "/chat/completions", """
            {"choices":[{"delta":{"role":"assistant","reasoning":"Look ","reasoning_details":[{"type":"reasoning.text","text":"Look "}]}}]}
            {"choices":[{"delta":{"reasoning_details":[{"type":"reasoning.text","text":"first.","signature":"c2lnbmVk"}]}}]}
            {"choices":[{"delta":{"content":"Héllo 🌍"}}]}
            {"choices":[{"delta":{"content":" 北京"}}]}
            {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"call_1","function":{"name":"add","arguments":"{\\"a\\""}}]}}]}
            {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"call_2","function":{"name":"now","arguments":""}}]}}]}
            {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]}}]}
            {"usage":{"prompt_tokens":30,"completion_tokens":12,"prompt_tokens_details":{"cached_tokens":10}},"choices":[{"delta":{},"finish_reason":"tool_calls"}]}
            """, """
            {"choices":[{"finish_reason":"tool_calls","message":{"content":"Héllo 🌍 北京",
              "reasoning_details":[{"type":"reasoning.text","text":"Look first.","signature":"c2lnbmVk"}],
              "tool_calls":[{"id":"call_1","function":{"name":"add","arguments":"{\\"a\\":1}"}},
                {"id":"call_2","function":{"name":"now","arguments":"{}"}}]}}],
             "usage":{"prompt_tokens":30,"completion_tokens":12,"prompt_tokens_details":{"cached_tokens":10}}}"""),
    OPENAI_RESPONSES(new ResponsesDialect(), "/responses", """
            {"type":"response.output_item.added","output_index":0,"item":{"type":"reasoning","id":"rs_1","summary":[]}}
            {"type":"response.reasoning_summary_text.delta","output_index":0,"delta":"Look first."}
            {"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"c2lnbmVk"}}
            {"type":"response.output_text.delta","output_index":1,"delta":"Héllo 🌍"}
            {"type":"response.output_text.delta","output_index":1,"delta":" 北京"}
            {"type":"response.output_item.added","output_index":2,"item":{"type":"function_call","call_id":"call_1","name":"add"}}
            {"type":"response.function_call_arguments.delta","output_index":2,"delta":"{\\"a\\""}
            {"type":"response.function_call_arguments.delta","output_index":2,"delta":":1}"}
            {"type":"response.output_item.done","output_index":2,"item":{"type":"function_call","call_id":"call_1","name":"add","arguments":"{\\"a\\":1}"}}
            {"type":"response.output_item.done","output_index":3,"item":{"type":"function_call","call_id":"call_2","name":"now","arguments":"{}"}}
            {"type":"response.completed","response":{"usage":{"input_tokens":30,"output_tokens":12,"input_tokens_details":{"cached_tokens":10}}}}
            """, """
            {"status":"completed","error":null,"output":[
              {"type":"reasoning","id":"rs_1","summary":[{"type":"summary_text","text":"Look first."}],"encrypted_content":"c2lnbmVk"},
              {"type":"message","content":[{"type":"output_text","text":"Héllo 🌍 北京"}]},
              {"type":"function_call","call_id":"call_1","name":"add","arguments":"{\\"a\\":1}"},
              {"type":"function_call","call_id":"call_2","name":"now","arguments":"{}"}],
             "usage":{"input_tokens":30,"output_tokens":12,"input_tokens_details":{"cached_tokens":10}}}"""),
    ANTHROPIC(new AnthropicDialect(), "/v1/messages", """
            {"type":"message_start","message":{"usage":{"input_tokens":15,"cache_read_input_tokens":10,"cache_creation_input_tokens":5,"output_tokens":1}}}
            {"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}
            {"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Look first."}}
            {"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"c2lnbmVk"}}
            {"type":"content_block_stop","index":0}
            {"type":"content_block_start","index":1,"content_block":{"type":"text","text":"Héllo 🌍"}}
            {"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":" 北京"}}
            {"type":"content_block_stop","index":1}
            {"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"call_1","name":"add","input":{}}}
            {"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\\"a\\":1}"}}
            {"type":"content_block_stop","index":2}
            {"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"call_2","name":"now","input":{}}}
            {"type":"content_block_stop","index":3}
            {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":12}}
            {"type":"message_stop"}
            """, """
            {"type":"message","stop_reason":"tool_use","content":[
              {"type":"thinking","thinking":"Look first.","signature":"c2lnbmVk"},{"type":"text","text":"Héllo 🌍 北京"},
              {"type":"tool_use","id":"call_1","name":"add","input":{"a":1}},{"type":"tool_use","id":"call_2","name":"now","input":{}}],
             "usage":{"input_tokens":20,"cache_read_input_tokens":10,"output_tokens":12}}"""),
    GEMINI(new GeminiDialect(), "/v1beta/models/m:streamGenerateContent?alt=sse", """
            {"candidates":[{"content":{"parts":[{"text":"Look first.","thought":true},{"text":"Héllo 🌍"}]}}]}
            {"candidates":[{"content":{"parts":[{"text":" 北京"},{"functionCall":{"id":"call_1","name":"add","args":{"a":1}},"thoughtSignature":"c2lnbmVk"}]}}]}
            {"candidates":[{"content":{"parts":[{"functionCall":{"id":"call_2","name":"now"}}]},"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":30,"cachedContentTokenCount":10,"candidatesTokenCount":8,"thoughtsTokenCount":4}}
            """, """
            {"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"Look first.","thought":true},{"text":"Héllo 🌍 北京"},
              {"functionCall":{"name":"add","args":{"a":1}},"thoughtSignature":"c2lnbmVk"},{"functionCall":{"name":"now","args":{}}}]}}],
             "usageMetadata":{"promptTokenCount":30,"cachedContentTokenCount":10,"candidatesTokenCount":8,"totalTokenCount":42}}"""),
    OLLAMA(new OllamaDialect(), "/api/chat", """
            {"message":{"thinking":"Look first.","content":""},"done":false}
            {"message":{"content":"Héllo 🌍"},"done":false}
            {"message":{"content":" 北京","tool_calls":[{"id":"call_1","function":{"name":"add","arguments":{"a":1}}},{"id":"call_2","function":{"name":"now","arguments":{}}}]},"done":false}
            {"message":{"content":""},"done":true,"done_reason":"stop","prompt_eval_count":30,"prompt_eval_cached_count":10,"eval_count":12}
            """, """
            {"message":{"thinking":"Look first.","content":"Héllo 🌍 北京",
              "tool_calls":[{"function":{"name":"add","arguments":{"a":1}}},{"function":{"name":"now","arguments":{}}}]},
             "done":true,"prompt_eval_count":30,"prompt_eval_cached_count":10,"eval_count":12}""");

    public static final String REASONING = "Look first.";
    public static final String TEXT = "Héllo 🌍 北京";
    public static final String SIGNATURE = "c2lnbmVk";

    @SuppressWarnings("ImmutableEnumChecker") // A dialect keeps no state.
    private final Dialect dialect;

    /** For the model {@code m}, streaming. */
    public final String path;

    /** One JSON object a line. */
    public final String events;

    public final String whole;

    Vendor(Dialect dialect, String path, String events, String whole) {
        this.dialect = dialect;
        this.path = path;
        this.events = events;
        this.whole = whole;
    }

    public String dialectName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String stream() {
        return frame(events);
    }

    /** Each line as an event of this dialect's stream. */
    public String frame(String lines) {
        return this == OLLAMA
                ? lines
                : lines.lines().map(line -> "data: " + line + "\r\n\r\n").collect(Collectors.joining());
    }

    /** The events for a body that arrives in these pieces. */
    public List<ModelEvent> decode(List<byte[]> pieces) {
        List<ModelEvent> decoded = new ArrayList<>();
        ReplyBuilder reply = new ReplyBuilder("p/m", List.of(), decoded::add);
        BodyReader reader = new BodyReader(dialect.decoder(reply, new ToolNames(List.of())), reply);
        reply.start();
        pieces.forEach(reader::feed);
        reader.end();
        return decoded;
    }

    /** The reply for these lines, whose events must keep the contract. */
    public Reply read(String lines) {
        return Contract.check(decode(List.of(frame(lines).getBytes(StandardCharsets.UTF_8))));
    }
}
