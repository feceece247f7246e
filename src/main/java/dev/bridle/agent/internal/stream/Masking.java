package dev.bridle.agent.internal.stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.MaskedText;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelInterceptor;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Message;
import dev.bridle.schema.Reply;
import dev.bridle.telemetry.Secrets;
import io.smallrye.mutiny.Multi;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Masks the secrets in a model's stream, also where one is split between deltas.
 *
 * <p>A call must run with the input that the model wrote, or not at all. So an input keeps what only looks like a key: the
 * model was never shown a real one. An input with a configured secret is masked, and the call is marked as broken.
 */
public final class Masking implements ModelInterceptor {
    public static final Failure SECRET_IN_INPUT = new Failure(
            "SECRET_IN_INPUT",
            "Not run: the input holds a secret, or the masked form of one, and the real value cannot be put in its place."
                    + " Leave that value as it is, for example by editing only the text around it.");

    private final Secrets secrets;
    private final Secrets inInputs;

    public Masking(Secrets secrets) {
        this.secrets = secrets;
        this.inInputs = secrets.configuredOnly();
    }

    @Override
    public Multi<ModelEvent> intercept(ModelRequest request, ModelAdapter next) {
        return apply(next.stream(request));
    }

    /** Through an emitter, since a flat map would make and subscribe to a stream for every chunk. */
    Multi<ModelEvent> apply(Multi<ModelEvent> events) {
        return Multi.createFrom().emitter(out -> {
            HeldText held = new HeldText(out::emit);
            events.subscribe()
                    .with(
                            subscription -> {
                                out.onTermination(subscription::cancel);
                                subscription.request(Long.MAX_VALUE);
                            },
                            event -> {
                                try {
                                    held.accept(event);
                                } catch (RuntimeException e) {
                                    out.fail(e);
                                }
                            },
                            out::fail,
                            out::complete);
        });
    }

    public Message mask(Message message) {
        return new Message(
                message.role(),
                message.content().stream().map(this::mask).toList(),
                message.toolCallId(),
                message.isError());
    }

    private Reply mask(Reply reply) {
        return new Reply(
                reply.content().stream().map(this::mask).toList(),
                reply.stopReason(),
                secrets.mask(reply.model()),
                reply.usage(),
                reply.cost(),
                reply.error() == null ? null : secrets.mask(reply.error()));
    }

    /** A block whose text changes loses its signature, which would no longer match. */
    private Block mask(Block block) {
        if (block instanceof Block.Text said) {
            String masked = secrets.mask(said.text());
            return masked.equals(said.text()) ? block : Block.text(masked);
        }
        if (block instanceof Block.Reasoning thought) {
            String masked = secrets.mask(thought.text());
            return masked.equals(thought.text()) ? block : Block.reasoning(masked);
        }
        return block instanceof Block.ToolCall call ? mask(call) : block;
    }

    private Block mask(Block.ToolCall call) {
        JsonNode input = maskInput(call.input());
        Failure error = call.error() == null ? null : secrets.mask(call.error());
        boolean altered = input != null && (!input.equals(call.input()) || secrets.holdsMask(input.toString()));
        return new Block.ToolCall(
                call.id(),
                secrets.mask(call.name()),
                input,
                call.rawInput() == null ? null : secrets.mask(call.rawInput()),
                altered ? SECRET_IN_INPUT : error,
                call.provider(),
                call.opaque());
    }

    private @Nullable JsonNode maskInput(@Nullable JsonNode input) {
        return input == null ? null : inInputs.mask(input);
    }

    /** Holds back what may be the start of a secret, until the text after it shows whether it is one. */
    private final class HeldText {
        private final Map<String, Secrets.Stream> inputs = new HashMap<>();
        private final Consumer<ModelEvent> shown;
        private MaskedText text = newText(ModelEvent.TextDelta::new);
        private MaskedText reasoning = newText(ModelEvent.ReasoningDelta::new);

        HeldText(Consumer<ModelEvent> shown) {
            this.shown = shown;
        }

        void accept(ModelEvent event) {
            if (event instanceof ModelEvent.TextDelta delta) {
                text.push(delta.text());
            } else if (event instanceof ModelEvent.ReasoningDelta delta) {
                reasoning.push(delta.text());
            } else if (event instanceof ModelEvent.ToolCallStart start) {
                shown.accept(new ModelEvent.ToolCallStart(start.id(), secrets.mask(start.name())));
            } else if (event instanceof ModelEvent.ToolCallDelta delta) {
                showInput(delta.id(), input(delta.id()).push(delta.partialInput()));
            } else if (event instanceof ModelEvent.ToolCallDone done) {
                showInput(done.id(), input(done.id()).flush());
                shown.accept(new ModelEvent.ToolCallDone(done.id(), maskInput(done.input())));
            } else if (event instanceof ModelEvent.Start start) {
                shown.accept(new ModelEvent.Start(secrets.mask(start.model())));
            } else if (event instanceof ModelEvent.Retry retry) {
                text = newText(ModelEvent.TextDelta::new);
                reasoning = newText(ModelEvent.ReasoningDelta::new);
                inputs.clear();
                shown.accept(new ModelEvent.Retry(secrets.mask(retry.model()), secrets.mask(retry.error())));
            } else {
                reasoning.finish();
                text.finish();
                shown.accept(event instanceof ModelEvent.Terminal last ? last.with(mask(last.reply())) : event);
            }
        }

        private MaskedText newText(BiFunction<String, Integer, ModelEvent> delta) {
            return new MaskedText(secrets, (piece, index) -> shown.accept(delta.apply(piece, index)));
        }

        private Secrets.Stream input(String id) {
            return inputs.computeIfAbsent(id, unseen -> inInputs.stream());
        }

        private void showInput(String id, String piece) {
            if (!piece.isEmpty()) {
                shown.accept(new ModelEvent.ToolCallDelta(id, piece));
            }
        }
    }
}
