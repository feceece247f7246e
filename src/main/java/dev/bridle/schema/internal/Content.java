package dev.bridle.schema.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.bridle.schema.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A long string, such as an image in Base64, that is read a chunk at a time and need not be in memory. Its chunks are
 * escaped as in JSON, so they go into a body as they are. In JSON it is an ordinary string.
 */
public abstract class Content extends JsonSerializable.Base {
    /** A string of more characters than this is stored under its hash, and streamed. */
    public static final int LARGE = 64 << 10;

    /** Gives the generator a large content itself, as an embedded object, in place of its text. */
    public static final ObjectWriter BY_REFERENCE = Json.MAPPER.writer().withAttribute(Content.class, true);

    /** Part of the stored format. */
    protected static final int CHUNK_CHARS = 128 << 10;

    public static Content of(String text) {
        return new InMemory(text);
    }

    /** The value's JSON, in which each large content stands as itself and has not been read. */
    public static JsonNode treeOf(Object value) {
        try (TokenBuffer tokens = new TokenBuffer(null, false)) {
            BY_REFERENCE.writeValue(tokens, value);
            return Json.MAPPER.readTree(tokens.asParser());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The value's JSON if all of it is no longer than {@link #LARGE}. It gives up early, and reads no large content. */
    public static Optional<String> shortJsonOf(Object value) {
        StringWriter text = new StringWriter() {
            @Override
            public void write(char[] chars, int offset, int length) {
                if (getBuffer().length() + length > LARGE) {
                    throw new UncheckedIOException(new IOException("too long"));
                }
                super.write(chars, offset, length);
            }
        };
        try {
            // A generator of text refuses an embedded object, which is how a large content is written.
            BY_REFERENCE.writeValue(text, value);
            return Optional.of(text.toString());
        } catch (IOException | UncheckedIOException tooLong) {
            return Optional.empty();
        }
    }

    /** The SHA-256 of its chunks, in hex. */
    public abstract String hash();

    /** In characters. */
    public abstract int length();

    /** The bytes of all its chunks, in UTF-8. */
    public abstract long size();

    /** Reads the chunks from one index up to another, which may lie past the last. */
    public abstract CompletionStage<List<String>> read(int from, int to);

    /** At most this many characters from its start. Past the first thousand, it may wait for the database. */
    public abstract String start(int chars);

    public final int chunks() {
        return (length() + CHUNK_CHARS - 1) / CHUNK_CHARS;
    }

    /** All of it. It may wait for the database. */
    public final String text() {
        return start(length());
    }

    @Override
    public final void serialize(JsonGenerator json, SerializerProvider provider) throws IOException {
        if (length() <= LARGE || provider.getAttribute(Content.class) == null) {
            json.writeString(text());
        } else {
            json.writeEmbeddedObject(this);
        }
    }

    @Override
    public final void serializeWithType(JsonGenerator json, SerializerProvider provider, TypeSerializer types)
            throws IOException {
        serialize(json, provider);
    }

    private static final class InMemory extends Content {
        private record Measure(String hash, long size) {}

        private final String text;
        private volatile @Nullable Measure measure;

        InMemory(String text) {
            this.text = text;
        }

        @Override
        public String hash() {
            return measure().hash();
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public long size() {
            return measure().size();
        }

        @Override
        public CompletionStage<List<String>> read(int from, int to) {
            return CompletableFuture.completedFuture(IntStream.range(from, Math.min(to, chunks()))
                    .mapToObj(index -> new String(chunk(index), StandardCharsets.UTF_8))
                    .toList());
        }

        @Override
        public String start(int chars) {
            return text.substring(0, cutAt(chars));
        }

        /** Half a surrogate pair, which no vendor accepts, becomes a question mark. */
        private byte[] chunk(int index) {
            String plain = text.substring(cutAt(index * CHUNK_CHARS), cutAt((index + 1) * CHUNK_CHARS));
            return new String(JsonStringEncoder.getInstance().quoteAsString(plain)).getBytes(StandardCharsets.UTF_8);
        }

        private int cutAt(int index) {
            if (index >= text.length()) {
                return text.length();
            }
            return index > 0 && Character.isHighSurrogate(text.charAt(index - 1)) ? index - 1 : index;
        }

        private Measure measure() {
            Measure known = measure;
            if (known == null) {
                MessageDigest digest = sha256();
                long size = 0;
                for (int index = 0; index < chunks(); index++) {
                    byte[] chunk = chunk(index);
                    digest.update(chunk);
                    size += chunk.length;
                }
                known = new Measure(HexFormat.of().formatHex(digest.digest()), size);
                measure = known;
            }
            return known;
        }

        private static MessageDigest sha256() {
            try {
                return MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
