package dev.bridle.eval.bench;

import dev.bridle.agent.Event;
import dev.bridle.agent.RunStop;
import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Json;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import dev.bridle.schema.TokenUsage;
import io.smallrye.mutiny.Multi;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Invented data and contestants. JSON is written with single quotes here, for legibility. */
final class Fixtures {
    private static final Contestant.Sampling SAMPLING = new Contestant.Sampling(null, null);

    private Fixtures() {}

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static Path write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Answer answer(String fields) {
        return Json.read(json("{'id': 'x', " + fields + "}"), Answer.class);
    }

    static Reply calling(String name, String input) {
        List<Block> call = List.of(Block.toolCall("c1", name, Json.parse(json(input))));
        return new Reply(call, StopReason.TOOL_CALL, "test/model", TokenUsage.of(10, 5), null, null);
    }

    static Event.RunEnd ending(String text) {
        return new Event.RunEnd(RunStop.FINAL_ANSWER, text, null, null, null, null);
    }

    static Contestant replying(Function<ModelRequest, Reply> replies) {
        return new Contestant("test/model", new Replying(replies), SAMPLING, null);
    }

    static Contestant working(Contestant.Agent agent) {
        return new Contestant("test/model", null, SAMPLING, agent);
    }

    private record Replying(Function<ModelRequest, Reply> replies) implements ModelAdapter {
        @Override
        public String name() {
            return "test/model";
        }

        @Override
        public Capabilities capabilities() {
            return new Capabilities(false, true, false, 1000);
        }

        @Override
        public Multi<ModelEvent> stream(ModelRequest request) {
            return Multi.createFrom().item(new ModelEvent.Done(replies.apply(request)));
        }
    }
}
