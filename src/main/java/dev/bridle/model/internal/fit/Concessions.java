package dev.bridle.model.internal.fit;

import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelErrorCode;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelInterceptor;
import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Failure;
import dev.bridle.schema.Message;
import io.smallrye.mutiny.Multi;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Sends a refused request again without the part that was refused: its response schema, its signed reasoning, its newest
 * image, or all its images. Each request carries the whole history, so one such part would otherwise end a chat for good.
 */
final class Concessions implements ModelInterceptor {
    private static final Logger LOG = Logger.getLogger(Concessions.class);
    private static final int MAX_REMEMBERED = 10_000;

    private static final Pattern SCHEMA = Pattern.compile(
            "(?i)schema|response.?(format|mime)|output.(config|format)|text\\.format|json.mode|grammar|structured.output");
    private static final Pattern SIGNATURE = Pattern.compile("(?i)signature|encrypted.content");

    /** Local servers refuse an image with a 500, and proxies with a 413. */
    private static final Pattern IMAGE = Pattern.compile("(?i)image|\\bvision|multi.?modal|^HTTP 413");

    /** Images without which a request passed. One that is sent anew has another place, and gets another try. */
    private final Set<Placed> refused = ConcurrentHashMap.newKeySet();

    private record Placed(String model, int number, String hash) {}

    @Override
    public Multi<ModelEvent> intercept(ModelRequest request, ModelAdapter next) {
        List<Block.Image> images = Images.of(request);
        boolean hasNothingToConcede = images.isEmpty() && request.responseSchema() == null && !hasReasoning(request);
        return hasNothingToConcede ? next.stream(request) : new Call(next, images).send(request);
    }

    private static boolean hasReasoning(ModelRequest request) {
        return request.messages().stream()
                .anyMatch(message ->
                        !Block.only(Block.Reasoning.class, message.content()).isEmpty());
    }

    private static Message withoutReasoning(Message message) {
        List<Block> rest = message.content().stream()
                .filter(block -> !(block instanceof Block.Reasoning))
                .toList();
        return new Message(message.role(), rest, message.toolCallId(), message.isError());
    }

    private final class Call {
        private final ModelAdapter model;
        private final List<Block.Image> images;
        private final BitSet leftOut = new BitSet();
        private boolean concededImage;
        private boolean started;
        private @Nullable ModelRequest again;

        Call(ModelAdapter model, List<Block.Image> images) {
            this.model = model;
            this.images = images;
            for (int at = 0; at < images.size() && !refused.isEmpty(); at++) {
                leftOut.set(at, refused.contains(placed(at)));
            }
        }

        Multi<ModelEvent> send(ModelRequest request) {
            again = null;
            ModelRequest sent = leftOut.isEmpty()
                    ? request
                    : Images.replace(
                            request,
                            at -> leftOut.get(at) ? Images.leftOut("the provider refused it") : images.get(at));
            return model.stream(sent)
                    .filter(event -> passesOn(event, request))
                    .onCompletion()
                    .switchTo(() -> again == null ? Multi.createFrom().empty() : send(again));
        }

        /** The caller sees one reply, however many requests it takes. */
        private boolean passesOn(ModelEvent event, ModelRequest request) {
            if (event instanceof ModelEvent.Start) {
                boolean isFirst = !started;
                started = true;
                return isFirst;
            }
            if (event instanceof ModelEvent.Done && concededImage) {
                remember();
            } else if (event instanceof ModelEvent.Failed failed
                    && failed.reply().content().isEmpty()) {
                again = simpler(request, Objects.requireNonNull(failed.reply().error()));
            }
            return again == null;
        }

        private @Nullable ModelRequest simpler(ModelRequest request, Failure error) {
            boolean isBadRequest = ModelErrorCode.MODEL_BAD_REQUEST.matches(error);
            boolean namesImage = IMAGE.matcher(error.message()).find();
            if (isBadRequest
                    && !namesImage
                    && request.responseSchema() != null
                    && SCHEMA.matcher(error.message()).find()) {
                return InWords.responseSchema(request);
            }
            if (isBadRequest
                    && hasReasoning(request)
                    && SIGNATURE.matcher(error.message()).find()) {
                return request.withMessages(request.messages().stream()
                        .map(Concessions::withoutReasoning)
                        .toList());
            }
            // Many servers refuse an image without naming it, so any bad request is worth the try.
            int newest = leftOut.previousClearBit(images.size() - 1);
            if (newest < 0 || !(isBadRequest || (namesImage && !ModelErrorCode.MODEL_RATE_LIMITED.matches(error)))) {
                return null;
            }
            leftOut.set(concededImage ? 0 : newest, newest + 1);
            concededImage = true;
            return request;
        }

        private void remember() {
            if (refused.size() >= MAX_REMEMBERED) {
                refused.clear();
            }
            leftOut.stream().forEach(at -> refused.add(placed(at)));
            LOG.warnf(
                    "A model refused a request until %d of its %d images were left out. It is told so in their place.",
                    leftOut.cardinality(), images.size());
        }

        private Placed placed(int number) {
            return new Placed(model.name(), number, images.get(number).content().hash());
        }
    }
}
