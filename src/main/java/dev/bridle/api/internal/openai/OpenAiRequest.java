package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.TraceOrigin;
import dev.bridle.agent.internal.ClientInput;
import dev.bridle.api.internal.request.Downloads;
import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.Role;
import dev.bridle.session.Caller;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A request to either route, read and checked.
 *
 * @param system the text of its system messages, which lasts through {@code previous_response_id} as instructions do not
 * @param messages all its other messages
 * @param eventLoop that of its connection
 */
record OpenAiRequest(
        Caller caller,
        OpenAiBody body,
        boolean isChat,
        String agent,
        String system,
        List<Message> messages,
        RepeatedRequests.Identity identity,
        @Nullable TraceOrigin origin,
        Executor eventLoop) {

    private static final Message CONTINUE = Message.user(List.of(Block.text("Continue.")));

    static OpenAiRequest read(
            Caller caller, @Nullable OpenAiBody body, boolean isChat, @Nullable String key, HttpServerRequest http) {
        if (body == null || body.model() == null) {
            throw OpenAiErrors.bad("model", "is missing. It names an agent: see GET /v1/models.");
        }
        body.refuseUnsupported();
        if (isChat && Boolean.TRUE.equals(body.background())) {
            throw OpenAiErrors.unsupported("background", "Use /v1/responses.");
        }
        String name = isChat ? "messages" : "input";
        JsonNode items = RequestOptions.given(isChat ? body.messages() : body.input());
        List<Message> all = body.previousResponseId() != null && !items.isValueNode() && items.isEmpty()
                ? List.of(CONTINUE)
                : InputItems.read(name, items);
        List<Message> messages = new ArrayList<>(
                all.stream().filter(message -> message.role() != Role.SYSTEM).toList());
        String system = join(all.stream()
                .filter(message -> message.role() == Role.SYSTEM)
                .map(Message::text)
                .toArray(String[]::new));
        // OpenAI answers both of these, and other vendors need the user to speak last.
        if (messages.isEmpty()) {
            if (system.isEmpty()) {
                throw OpenAiErrors.bad(name, "holds no message that says anything.");
            }
            messages.add(Message.user(List.of(Block.text(system))));
            system = "";
        } else if (messages.get(messages.size() - 1).role() == Role.ASSISTANT) {
            messages.add(CONTINUE);
        }
        if (body.previousResponseId() == null) {
            checkHistory(name, messages);
        }
        String retries = Objects.requireNonNullElse(http.getHeader("X-Stainless-Retry-Count"), "0");
        String digest = Ids.hash(isChat + " " + key + " " + Ids.hash(Json.write(body)));
        return new OpenAiRequest(
                caller,
                body,
                isChat,
                body.model(),
                system,
                messages,
                new RepeatedRequests.Identity(digest, key != null, !retries.equals("0")),
                TraceOrigin.of(http.getHeader("traceparent")),
                Downloads.eventLoopOf(http));
    }

    /** Those that say something, as paragraphs. */
    static String join(@Nullable String... texts) {
        return Arrays.stream(texts)
                .filter(text -> text != null && !text.isBlank())
                .collect(Collectors.joining("\n\n"));
    }

    boolean streams() {
        return Boolean.TRUE.equals(body.stream());
    }

    boolean inBackground() {
        return Boolean.TRUE.equals(body.background());
    }

    private static void checkHistory(String name, List<Message> messages) {
        try {
            ClientInput.checkHistory(messages);
        } catch (Rejected e) {
            throw OpenAiErrors.bad(
                    name,
                    "holds 10,000 messages at most, and each call in it needs one result, with its id, right after it.");
        }
    }
}
