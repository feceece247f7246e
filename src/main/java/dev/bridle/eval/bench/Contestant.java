package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.bridle.agent.Command;
import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.ToolSpec;
import dev.bridle.telemetry.SpanParent;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is measured: a model that gives one reply, or the whole agent at work in a folder. Both ways block. */
public record Contestant(String name, ModelAdapter model, Sampling sampling, Agent agent) {
    /** How single replies are sampled; what is absent is left to the provider. */
    public record Sampling(
            @Nullable Double temperature, @Nullable Integer maxOutputTokens) {}

    /** Runs the loop to its end, and gives the run's events. */
    public interface Agent {
        List<Event> run(Path workspace, Command.Prompt prompt);
    }

    Answer callsFor(String taskId, List<Message> messages, List<ToolSpec> tools) {
        Reply reply = model.complete(new ModelRequest(
                        null, messages, tools, sampling.temperature(), sampling.maxOutputTokens(), SpanParent.none()))
                .await()
                .indefinitely();
        if (reply.stopReason() == StopReason.ERROR) {
            throw failed(reply.error());
        }
        ArrayNode calls = Json.array();
        for (Block.ToolCall call : reply.toolCalls()) {
            calls.addObject()
                    .put("name", call.name())
                    .set("input", call.input() != null ? call.input() : calls.textNode(call.rawInput()));
        }
        return new Answer(taskId, calls, reply.text(), null, null, name, reply.usage(), null);
    }

    AgentWork work(Path workspace, Command.Prompt prompt) {
        AgentWork work = new AgentWork(name, agent.run(workspace, prompt));
        if (work.end().stopReason() == RunStop.ERROR) {
            throw failed(work.end().error());
        }
        return work;
    }

    private static AttemptFailed failed(@Nullable Failure error) {
        return new AttemptFailed(error == null ? "the model failed" : error.code() + ": " + error.message());
    }
}
