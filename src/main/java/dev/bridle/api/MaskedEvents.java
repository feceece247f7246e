package dev.bridle.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.MaskedText;
import dev.bridle.model.ModelEvent;
import dev.bridle.schema.Json;
import dev.bridle.telemetry.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Masks the secrets in one model stream, also where a secret is split between deltas. */
final class MaskedEvents {
    private final Secrets secrets;
    private final List<ModelEvent> shown = new ArrayList<>();
    private final Map<String, Secrets.Stream> inputs = new HashMap<>();
    private MaskedText text;
    private MaskedText reasoning;

    MaskedEvents(Secrets secrets) {
        this.secrets = secrets;
        this.text = newText(ModelEvent.TextDelta::new);
        this.reasoning = newText(ModelEvent.ReasoningDelta::new);
    }

    /** What may be shown now. */
    List<JsonNode> accept(ModelEvent event) {
        if (event instanceof ModelEvent.TextDelta delta) {
            text.push(delta.text());
        } else if (event instanceof ModelEvent.ReasoningDelta delta) {
            reasoning.push(delta.text());
        } else if (event instanceof ModelEvent.ToolCallDelta delta) {
            showInput(delta.id(), input(delta.id()).push(delta.partialInput()));
        } else {
            settleHeldText(event);
            shown.add(event);
        }
        List<JsonNode> events = shown.stream().map(this::json).toList();
        shown.clear();
        return events;
    }

    private void settleHeldText(ModelEvent next) {
        if (next instanceof ModelEvent.ToolCallDone done) {
            showInput(done.id(), input(done.id()).flush());
        } else if (next instanceof ModelEvent.Usage || next instanceof ModelEvent.Terminal) {
            reasoning.finish();
            text.finish();
        } else if (next instanceof ModelEvent.Retry) {
            text = newText(ModelEvent.TextDelta::new);
            reasoning = newText(ModelEvent.ReasoningDelta::new);
            inputs.clear();
        }
    }

    /** A delta is masked already, and a second pass could shift the indexes after it. */
    private JsonNode json(ModelEvent event) {
        boolean isDelta = event instanceof ModelEvent.TextDelta
                || event instanceof ModelEvent.ReasoningDelta
                || event instanceof ModelEvent.ToolCallDelta;
        return isDelta ? Json.tree(event) : secrets.mask(Json.tree(event));
    }

    private MaskedText newText(BiFunction<String, Integer, ModelEvent> delta) {
        return new MaskedText(secrets, (piece, index) -> shown.add(delta.apply(piece, index)));
    }

    private Secrets.Stream input(String id) {
        return inputs.computeIfAbsent(id, unseen -> secrets.stream());
    }

    private void showInput(String id, String piece) {
        if (!piece.isEmpty()) {
            shown.add(new ModelEvent.ToolCallDelta(id, piece));
        }
    }
}
