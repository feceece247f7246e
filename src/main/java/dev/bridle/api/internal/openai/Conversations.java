package dev.bridle.api.internal.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.agent.SessionOptions;
import dev.bridle.agent.internal.Continuation;
import dev.bridle.schema.Block;
import dev.bridle.schema.Message;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.Role;
import dev.bridle.schema.internal.Attachment;
import dev.bridle.session.Caller;
import dev.bridle.session.internal.driver.NodeContext;
import dev.bridle.session.internal.runs.Bookmarks;
import dev.bridle.session.internal.runs.Branches;
import dev.bridle.session.internal.runs.LogPlace;
import dev.bridle.telemetry.Secrets;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the place that a request continues, and commits it there. */
@Singleton
final class Conversations {
    /** Each reference that the log does not vouch for costs a read of its session. */
    private static final int MAX_REFERENCES = 200;

    /** @param note what the response repeats of its request, besides the session's options */
    record Opened(LogPlace place, JsonNode note) {}

    private final Branches branches;
    private final Bookmarks bookmarks;
    private final RepeatedRequests repeats;
    private final ResponseLogs logs;
    private final Secrets secrets;

    Conversations(
            Branches branches, Bookmarks bookmarks, RepeatedRequests repeats, ResponseLogs logs, NodeContext context) {
        this.branches = branches;
        this.bookmarks = bookmarks;
        this.repeats = repeats;
        this.logs = logs;
        this.secrets = context.loops.secrets();
    }

    Uni<Opened> open(OpenAiRequest request, HistoryHashes history) {
        String previousId = request.body().previousResponseId();
        if (previousId == null) {
            return open(request, history, null, "");
        }
        Supplier<Rejected> missing = () -> new Rejected(
                Rejected.Kind.NOT_FOUND,
                "PREVIOUS_RESPONSE_NOT_FOUND",
                "'previous_response_id' names no stored response of yours.");
        return logs.findStored(request.caller(), previousId, missing).chain(previous -> {
            ResponseView view = previous.view();
            if (!view.agent().equals(request.agent())) {
                throw OpenAiErrors.bad("model", "must be '" + view.agent() + "', the agent of the previous response.");
            }
            if (!view.isOver() && !view.wasInterrupted()) {
                throw OpenAiErrors.bad("previous_response_id", "names a response that is still in progress.");
            }
            return open(request, history, view, ResponseJson.systemOf(view, previous.note()));
        });
    }

    private Uni<Opened> open(
            OpenAiRequest request, HistoryHashes history, @Nullable ResponseView previous, String earlierSystem) {
        String system = secrets.mask(OpenAiRequest.join(earlierSystem, request.system()));
        SessionOptions options = RequestOptions.of(
                request.body(), OpenAiRequest.join(system, request.body().instructions()));
        JsonNode note = ResponseJson.noteOf(request, system);
        RepeatedRequests.Commit commit = (sender, failed) -> failed != null
                ? branches.extend(
                        sender, failed.end(), new Continuation(options, List.of(), List.of(), List.of(), false))
                : bookmarks
                        .find(request.caller().user(), history.wanted())
                        .chain(found -> history.match(found)
                                .map(match -> logs.read(request.caller(), match.response())
                                        .chain(known -> send(sender, request, options, known, match.length())))
                                .orElseGet(() -> send(sender, request, options, previous, 0)));
        return repeats.once(
                        request,
                        commit,
                        place -> request.isChat()
                                ? List.of()
                                : List.of(bookmarks.mark(ResponseIds.ofResponse(place), place, note.toString())))
                .map(place -> new Opened(place, note));
    }

    /** @param known how many of the request's messages the log holds, through the response {@code after} */
    private Uni<LogPlace> send(
            Branches.Sender sender,
            OpenAiRequest request,
            SessionOptions options,
            @Nullable ResponseView after,
            int known) {
        List<Message> news =
                request.messages().subList(known, request.messages().size());
        List<Attachment> files = InputItems.filesIn(news);
        return withoutReferences(request.caller(), news)
                .chain(messages -> after == null
                        ? branches.start(
                                sender, request.agent(), new Continuation(options, List.of(), messages, files, false))
                        : branches.extend(
                                sender,
                                after.end(),
                                continuation(options, after, messages, files, known > 0 || after.wasInterrupted())));
    }

    /** @param mayHaveMissedCalls whether the client may not have seen the calls that the response ends with */
    private static Continuation continuation(
            SessionOptions options,
            ResponseView after,
            List<Message> news,
            List<Attachment> files,
            boolean mayHaveMissedCalls) {
        Set<String> open = idsOf(after.calls());
        // Some clients send the calls again with their results.
        int first = !open.isEmpty() && open.equals(idsOf(news.get(0).toolCalls())) ? 1 : 0;
        List<Message> results = news.stream()
                .skip(first)
                .takeWhile(message -> message.role() == Role.TOOL)
                .toList();
        List<Message> rest = news.subList(first + results.size(), news.size());
        boolean runGoesOn = !after.isOver()
                || after.outcome() == ResponseView.Outcome.WAITING
                || (!open.isEmpty() && mayHaveMissedCalls);
        if (runGoesOn && news.stream().allMatch(message -> message.role() == Role.USER)) {
            return new Continuation(options, List.of(), news, files, true);
        }
        for (Message result : results) {
            if (!open.remove(result.toolCallId())) {
                throw Rejected.badInput("No call waits for the output with the call id '" + result.toolCallId() + "'.");
            }
        }
        if (!open.isEmpty()) {
            throw Rejected.badInput("There is no output for the function call " + String.join(", ", open) + ".");
        }
        return new Continuation(options, results, rest, files, false);
    }

    private static Set<String> idsOf(List<Block.ToolCall> calls) {
        return calls.stream().map(Block.ToolCall::id).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Uni<List<Message>> withoutReferences(Caller caller, List<Message> messages) {
        List<String> ids = messages.stream()
                .flatMap(message -> message.content().stream())
                .flatMap(block -> Stream.ofNullable(InputItems.referenceIn(block)))
                .distinct()
                .toList();
        if (ids.size() > MAX_REFERENCES) {
            throw OpenAiErrors.bad(
                    "input", "holds more than " + MAX_REFERENCES + " references after its last known answer.");
        }
        return Multi.createFrom()
                .iterable(ids)
                .onItem()
                .transformToUniAndConcatenate(id -> logs.findStored(
                                caller, id, () -> Rejected.notFound("message with the id '" + id + "'"))
                        .map(found -> Map.entry(id, found.view().text(0))))
                .collect()
                .asMap(Map.Entry::getKey, Map.Entry::getValue)
                .map(texts -> messages.stream()
                        .map(message -> withTexts(message, texts))
                        .toList());
    }

    private static Message withTexts(Message message, Map<String, String> texts) {
        List<Block> content = message.content().stream()
                .filter(block -> !InputItems.isFile(block))
                .map(block -> Optional.ofNullable(InputItems.referenceIn(block))
                        .map(texts::get)
                        .<Block>map(Block::text)
                        .orElse(block))
                .toList();
        return new Message(message.role(), content, message.toolCallId(), false);
    }
}
