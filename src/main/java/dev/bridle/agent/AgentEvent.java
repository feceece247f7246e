package dev.bridle.agent;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Json;
import org.jspecify.annotations.Nullable;

/** What a watcher of a session receives: a {@link Stored} event or a {@link Live} one. */
public sealed interface AgentEvent permits Stored, AgentEvent.Live {

    String toJson();

    /** Shown as it happens, and never stored. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Ready.class, name = "ready"),
        @JsonSubTypes.Type(value = TextDelta.class, name = "text_delta"),
        @JsonSubTypes.Type(value = ReasoningDelta.class, name = "reasoning_delta"),
        @JsonSubTypes.Type(value = ToolCallStart.class, name = "tool_call_start"),
        @JsonSubTypes.Type(value = ToolCallDelta.class, name = "tool_call_delta"),
        @JsonSubTypes.Type(value = ToolCallDone.class, name = "tool_call_done"),
        @JsonSubTypes.Type(value = ToolOutput.class, name = "tool_output"),
        @JsonSubTypes.Type(value = Problem.class, name = "error")
    })
    sealed interface Live extends AgentEvent {
        @Override
        default String toJson() {
            return Json.write(this);
        }
    }

    /** The stored events up to {@code seq} have been sent; what follows is new. */
    record Ready(long seq) implements Live {}

    /** A live event that carries a piece of a longer text, so that neighbours can be joined and a long one cut. */
    sealed interface Piece extends Live {
        String piece();

        /** The same event with other text, which begins {@code offset} further on. */
        Piece moved(int offset, String otherPiece);

        /** Whether that is the next piece of the same text. */
        boolean isContinuedBy(Piece next);

        /** Whether it is the first of a reply's text or reasoning. */
        default boolean opensReply() {
            return false;
        }

        default Piece slice(int begin, int end) {
            return moved(begin, piece().substring(begin, end));
        }
    }

    record TextDelta(String text, int index) implements Piece {
        @Override
        public String piece() {
            return text;
        }

        @Override
        public Piece moved(int offset, String otherPiece) {
            return new TextDelta(otherPiece, index + offset);
        }

        @Override
        public boolean isContinuedBy(Piece next) {
            return next instanceof TextDelta && !next.opensReply();
        }

        @Override
        public boolean opensReply() {
            return index == 0;
        }
    }

    record ReasoningDelta(String text, int index) implements Piece {
        @Override
        public String piece() {
            return text;
        }

        @Override
        public Piece moved(int offset, String otherPiece) {
            return new ReasoningDelta(otherPiece, index + offset);
        }

        @Override
        public boolean isContinuedBy(Piece next) {
            return next instanceof ReasoningDelta && !next.opensReply();
        }

        @Override
        public boolean opensReply() {
            return index == 0;
        }
    }

    record ToolCallStart(String id, String name) implements Live {}

    record ToolCallDelta(String id, String partialInput) implements Piece {
        @Override
        public String piece() {
            return partialInput;
        }

        @Override
        public Piece moved(int offset, String otherPiece) {
            return new ToolCallDelta(id, otherPiece);
        }

        @Override
        public boolean isContinuedBy(Piece next) {
            return next instanceof ToolCallDelta delta && delta.id.equals(id);
        }
    }

    record ToolCallDone(String id, @Nullable JsonNode input) implements Live {}

    record ToolOutput(String callId, String text) implements Piece {
        @Override
        public String piece() {
            return text;
        }

        @Override
        public Piece moved(int offset, String otherPiece) {
            return new ToolOutput(callId, otherPiece);
        }

        @Override
        public boolean isContinuedBy(Piece next) {
            return next instanceof ToolOutput output && output.callId.equals(callId);
        }
    }

    /** A command was refused, or the run cannot go on because its events cannot be stored. */
    record Problem(String code, String message) implements Live {}
}
