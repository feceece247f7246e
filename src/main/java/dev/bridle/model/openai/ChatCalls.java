package dev.bridle.model.openai;

import static dev.bridle.model.wire.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.model.ModelFault;
import dev.bridle.model.ReplyBuilder;
import dev.bridle.model.wire.Fields;
import dev.bridle.model.wire.ToolNames;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which call each fragment belongs to. OpenAI numbers them; other servers leave the index out, give all calls
 * the same one, share an id between calls, change it between fragments, or repeat the name.
 */
final class ChatCalls {
    private static final int NO_INDEX = -1;

    private final ReplyBuilder reply;
    private final ToolNames names;
    private final List<Call> calls = new ArrayList<>();

    ChatCalls(ReplyBuilder reply, ToolNames names) {
        this.reply = reply;
        this.names = names;
    }

    /** In a {@code whole} reply, each entry is a call of its own. */
    void accept(JsonNode fragment, boolean whole) {
        int index = Math.max(NO_INDEX, fragment.path("index").asInt(NO_INDEX));
        String id = text(fragment, "id");
        String name = text(fragment.path("function"), "name");
        String arguments = Fields.arguments(fragment.path("function"), "arguments");
        Call call = whole ? null : find(index, id, name);
        if (call == null || call.isFollowedBy(index, id, name, arguments)) {
            if (calls.size() >= ReplyBuilder.MAX_CALLS) {
                throw ModelFault.badResponse("The reply holds more than " + ReplyBuilder.MAX_CALLS + " tool calls.");
            }
            call = new Call(index);
            calls.add(call);
        } else if (call.hasWholeObject() && arguments.startsWith("{")) {
            // Some servers close a call by sending it once more.
            return;
        }
        call.add(id, name, arguments);
        if (call.replyId != null && fragment.path(ChatDecoder.EXTRA).isObject()) {
            reply.signCall(call.replyId, fragment.get(ChatDecoder.EXTRA));
        }
    }

    void end() {
        if (calls.stream().anyMatch(call -> call.replyId == null && !call.early.isEmpty())) {
            throw ModelFault.badResponse("Arguments arrived for a tool call that was never named.");
        }
    }

    /** The latest call with this index, else with this id. A nameless fragment may only continue a call. */
    private @Nullable Call find(int index, String id, String name) {
        for (int i = calls.size() - 1; i >= 0; i--) {
            Call call = calls.get(i);
            if (index != NO_INDEX ? call.index == index : !id.isEmpty() && call.providerId.equals(id)) {
                return call;
            }
        }
        Call last = calls.isEmpty() ? null : calls.get(calls.size() - 1);
        boolean mayContinueLast = index == NO_INDEX || (name.isEmpty() && last != null && last.index == NO_INDEX);
        return mayContinueLast ? last : null;
    }

    private final class Call {
        final int index;
        String providerId = "";
        String name = "";

        @Nullable
        String replyId;

        /** Arguments that came before the name. */
        final StringBuilder early = new StringBuilder();

        private int significantChars;
        private int depth;
        private boolean inString;
        private boolean escaped;

        Call(int index) {
            this.index = index;
        }

        /** Whether a fragment that was matched to this call in fact begins the next. */
        boolean isFollowedBy(int nextIndex, String nextId, String nextName, String arguments) {
            if (nextName.isEmpty() || name.isEmpty()) {
                return false;
            }
            if (!nextName.equals(name)) {
                return true;
            }
            if (!nextId.isEmpty() && !nextId.equals(providerId)) {
                return nextIndex == NO_INDEX || isBalanced();
            }
            return isBalanced() && arguments.startsWith("{") && (nextId.isEmpty() || nextIndex == NO_INDEX);
        }

        /** An object with something in it: a bare {@code {}} may be a placeholder. */
        boolean hasWholeObject() {
            return isBalanced() && significantChars > "null".length();
        }

        void add(String id, String newName, String arguments) {
            if (providerId.isEmpty()) {
                providerId = id;
            }
            track(arguments);
            if (replyId == null && !newName.isEmpty()) {
                name = newName;
                replyId = reply.startCall(providerId, names.original(name));
                reply.arguments(replyId, early.toString());
            }
            if (replyId != null) {
                reply.arguments(replyId, arguments);
            } else {
                reply.charge(id.length() + arguments.length());
                early.append(arguments);
            }
        }

        private boolean isBalanced() {
            return significantChars > 0 && depth == 0 && !inString;
        }

        private void track(String arguments) {
            for (int i = 0; i < arguments.length(); i++) {
                char c = arguments.charAt(i);
                if (depth == 0 && c == '{') {
                    significantChars = 0;
                }
                significantChars += c > ' ' ? 1 : 0;
                depth += inString ? 0 : c == '{' ? 1 : c == '}' ? -1 : 0;
                inString ^= c == '"' && !escaped;
                escaped = inString && !escaped && c == '\\';
            }
        }
    }
}
