package dev.bridle.model.wire;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.bridle.model.ModelFault;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.schema.Json;
import dev.bridle.schema.StopReason;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bytes of a successful response into one ended reply, whatever they are: it never throws. The first byte
 * chooses the framing, since servers mislabel their bodies and answer a stream with plain JSON.
 */
public final class BodyReader {
    static final long MAX_BODY_BYTES = 256L << 20;

    /** A tree takes many times the memory of its text, so the number of its tokens is limited too. */
    private static final int MAX_EVENT_TOKENS = 1_000_000;

    private static final ObjectReader EVENTS = new ObjectMapper(Json.MAPPER
                    .getFactory()
                    .rebuild()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Json.MAX_DEPTH)
                            .maxTokenCount(MAX_EVENT_TOKENS)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .readerFor(JsonNode.class);

    private final Decoder decoder;
    private final ReplyBuilder reply;
    private @Nullable Framer framer;
    private long received;
    private boolean ended;

    public BodyReader(Decoder decoder, ReplyBuilder reply) {
        this.decoder = decoder;
        this.reply = reply;
    }

    public void feed(byte[] bytes) {
        if (ended) {
            return;
        }
        try {
            received += bytes.length;
            if (received > MAX_BODY_BYTES) {
                throw ModelFault.badResponse("The response is larger than " + (MAX_BODY_BYTES >> 20) + " MB.");
            }
            int from = framer == null ? chooseFramer(bytes) : 0;
            if (framer != null) {
                framer.feed(bytes, from, bytes.length);
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** The body has ended in good order. */
    public void end() {
        ModelFault cause = ModelFault.badResponse("The reply stopped before its end.");
        try {
            if (framer != null && !ended) {
                framer.end();
            }
        } catch (ModelFault e) {
            cause = e;
        } catch (RuntimeException e) {
            fail(e);
        }
        stop(cause);
    }

    /** No more bytes will come. The reply stands if it had reached its end marker, and otherwise fails. */
    public void stop(ModelFault cause) {
        finish(false, cause);
    }

    /** Gives the offset of the first byte after white space and a byte order mark. */
    private int chooseFramer(byte[] bytes) {
        for (int i = 0; i < bytes.length; i++) {
            if (" \t\r\n\u00EF\u00BB\u00BF".indexOf(bytes[i] & 0xFF) < 0) {
                framer = bytes[i] == '{' || bytes[i] == '[' ? new JsonFramer(this::frame) : new SseFramer(this::frame);
                return i;
            }
        }
        return bytes.length;
    }

    private void frame(byte[] bytes, int length, boolean isError) {
        if (ended) {
            return;
        }
        if (isError) {
            fail(ProviderErrors.ofErrorEvent(Framer.text(bytes, 0, length)));
        } else if (bytes[0] == '[' && Framer.text(bytes, 0, length).strip().equals("[DONE]")) {
            finish(true, ModelFault.badResponse("The reply stopped before its end."));
        } else {
            JsonNode event = parse(bytes, length);
            if (ProviderErrors.isError(event)) {
                fail(ProviderErrors.ofEvent(event));
            } else if (decoder.accept(event)) {
                finish(false, ModelFault.badResponse("The reply ended without saying why."));
            }
        }
    }

    private static JsonNode parse(byte[] bytes, int length) {
        try {
            return EVENTS.readValue(bytes, 0, length);
        } catch (IOException e) {
            throw ModelFault.badResponse("An event of the reply is not JSON, or is too complex to read.");
        }
    }

    private void finish(boolean sawDone, ModelFault ifUnfinished) {
        if (ended) {
            return;
        }
        try {
            StopReason reason = decoder.end(sawDone);
            if (reason == null) {
                throw ifUnfinished;
            }
            reply.finish(reason);
            ended = true;
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void fail(RuntimeException cause) {
        if (!ended) {
            ended = true;
            reply.fail(
                    cause instanceof ModelFault fault
                            ? fault
                            : ModelFault.badResponse("The reply could not be read: " + cause));
        }
    }
}
