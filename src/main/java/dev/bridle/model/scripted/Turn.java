package dev.bridle.model.scripted;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelFault;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.PartialReply;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a test model answers to one call: a finished reply, or a failure after some content. */
public record Turn(
        List<Block> content,
        StopReason stopReason,
        @Nullable TokenUsage usage,
        @Nullable Failure error) {

    public Turn {
        content = List.copyOf(content);
    }

    public static Turn text(String text) {
        return of(Block.text(text));
    }

    /** One call, with an id of the model's choosing. */
    public static Turn call(String name, JsonNode input) {
        return of(Block.toolCall("", name, input));
    }

    public static Turn of(Block... content) {
        return new Turn(List.of(content), StopReason.END, null, null);
    }

    public static Turn error(ModelErrorCode code, String message, String partialText) {
        return new Turn(List.of(Block.text(partialText)), StopReason.ERROR, null, code.failure(message));
    }

    /** A reply that is cancelled from the model's side. */
    public static Turn aborted(String message, String partialText) {
        return new Turn(List.of(Block.text(partialText)), StopReason.CANCELLED, null, new Failure("ABORTED", message));
    }

    public Turn withUsage(TokenUsage counted) {
        return new Turn(content, stopReason, counted, error);
    }

    /** The events of this turn; text comes a word at a time if {@code streaming}. */
    List<ModelEvent> events(String model, ModelRequest request, boolean streaming) {
        List<ModelEvent> events = new ArrayList<>();
        ReplyBuilder reply = new ReplyBuilder(model, request.messages(), events::add);
        reply.start();
        try {
            content.forEach(block -> write(block, reply, streaming));
        } catch (ModelFault tooLarge) {
            reply.fail(tooLarge);
            return events;
        }
        if (stopReason == StopReason.ERROR || stopReason == StopReason.CANCELLED) {
            PartialReply partial = new PartialReply(model);
            events.forEach(partial::add);
            events.add(new ModelEvent.Failed(
                    new Reply(partial.cancelled().content(), stopReason, model, usage, null, error)));
        } else {
            reply.usage(usage);
            reply.finish(stopReason);
        }
        return events;
    }

    private static void write(Block block, ReplyBuilder reply, boolean streaming) {
        if (block instanceof Block.Text text) {
            pieces(text.text(), streaming).forEach(reply::text);
        } else if (block instanceof Block.Reasoning reasoning) {
            pieces(reasoning.text(), streaming).forEach(reply::reasoning);
        } else if (block instanceof Block.ToolCall call) {
            reply.call(
                    call.id(),
                    call.name(),
                    call.rawInput() != null
                            ? call.rawInput()
                            : call.inputOrEmpty().toString());
        }
    }

    private static List<String> pieces(String text, boolean streaming) {
        return streaming ? List.of(text.split("(?<=\\s)(?=\\S)")) : List.of(text);
    }
}
