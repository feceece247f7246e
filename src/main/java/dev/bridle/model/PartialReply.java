package dev.bridle.model;

import dev.bridle.schema.Block;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The reply so far, for a reader that adds each event to it. Adding a delta copies only the delta. */
public final class PartialReply {
    private final List<Supplier<Block>> blocks = new ArrayList<>();
    private final Map<String, String> callNames = new HashMap<>();
    private StringBuilder open = new StringBuilder();
    private @Nullable Class<?> openKind;
    private String model;

    /** {@code model} names the reply until a {@code start} event does. */
    public PartialReply(String model) {
        this.model = model;
    }

    public void add(ModelEvent event) {
        if (event instanceof ModelEvent.TextDelta delta) {
            openBlock(ModelEvent.TextDelta.class).append(delta.text());
        } else if (event instanceof ModelEvent.ReasoningDelta delta) {
            openBlock(ModelEvent.ReasoningDelta.class).append(delta.text());
        } else if (event instanceof ModelEvent.ToolCallStart call) {
            callNames.put(call.id(), call.name());
            openKind = null;
        } else if (event instanceof ModelEvent.ToolCallDone done && done.input() != null) {
            Block call = Block.toolCall(done.id(), callNames.getOrDefault(done.id(), ""), done.input());
            blocks.add(() -> call);
        } else if (event instanceof ModelEvent.Start start) {
            model = start.model();
        } else if (event instanceof ModelEvent.Retry) {
            blocks.clear();
            openKind = null;
        }
    }

    /** A snapshot of the text, the reasoning and the complete calls, in order. */
    public List<Block> content() {
        return blocks.stream().map(Supplier::get).toList();
    }

    /** The reply as it stands if it is cancelled now: without calls, so that none is run. */
    public Reply cancelled() {
        List<Block> words = content().stream()
                .filter(block -> !(block instanceof Block.ToolCall))
                .toList();
        return new Reply(words, StopReason.CANCELLED, model, null, null, null);
    }

    private StringBuilder openBlock(Class<?> kind) {
        if (kind != openKind) {
            StringBuilder text = new StringBuilder();
            boolean isText = kind == ModelEvent.TextDelta.class;
            blocks.add(() -> isText ? Block.text(text.toString()) : Block.reasoning(text.toString()));
            open = text;
            openKind = kind;
        }
        return open;
    }
}
