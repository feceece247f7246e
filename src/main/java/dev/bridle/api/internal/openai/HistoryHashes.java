package dev.bridle.api.internal.openai;

import dev.bridle.schema.Block;
import dev.bridle.schema.Ids;
import dev.bridle.schema.Json;
import dev.bridle.schema.Message;
import dev.bridle.schema.Role;
import dev.bridle.session.internal.runs.Bookmarks.Bookmark;
import dev.bridle.session.internal.runs.LogPlace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Recognises a history that a client sends again. Each answer is bookmarked under hashes of all that the client could see up
 * to its end. They leave out what clients change when they echo an answer: its white space, the text beside its calls, and
 * the spelling of their arguments.
 */
final class HistoryHashes {
    /** How many of a history's last answers are looked for. */
    private static final int LOOKED_AT = 50;

    private static final Pattern WHITE_SPACE = Pattern.compile("\\s+");

    /** @param length how many of the request's messages the log holds, through the response at this place */
    record Match(LogPlace response, int length) {}

    private final List<Message> messages;
    private final String system;

    /** The hash of the first 0, 1, 2… messages. */
    private final List<String> prefixes = new ArrayList<>();

    HistoryHashes(OpenAiRequest request) {
        OpenAiBody body = request.body();
        messages = request.messages();
        system = Ids.hash(OpenAiRequest.join(request.system(), body.instructions()));
        prefixes.add(Ids.hash(request.agent() + " " + body.previousResponseId() + " " + RequestOptions.endUser(body)));
        messages.forEach(message -> prefixes.add(Ids.hash(prefixes.get(prefixes.size() - 1) + keyOf(message))));
    }

    List<String> wanted() {
        return lastAnswers().flatMap(at -> namesOfEcho(at).stream()).toList();
    }

    /** The longest start of the history that is known. */
    Optional<Match> match(Map<String, Bookmark> found) {
        return lastAnswers()
                .flatMap(at -> namesOfEcho(at).stream()
                        .map(found::get)
                        // Calls alone identify a history that has lost its start, but not one that was edited.
                        .filter(mark -> mark != null
                                && (!mark.name().startsWith("calls:") || at < Integer.parseInt(mark.note())))
                        .map(mark -> new Match(mark.place(), at + 1)))
                .findFirst();
    }

    /** The names for this answer to the request. */
    List<String> namesOf(Message answer) {
        return namesOf(messages.size(), answer);
    }

    /** The name for an answer that broke off, of which the client may have any part. */
    String nameOfBroken() {
        return nameOfBroken(messages.size());
    }

    /** What a bookmark under one of those names must note. */
    String note() {
        return Integer.toString(messages.size());
    }

    private Stream<Integer> lastAnswers() {
        return IntStream.iterate(messages.size() - 1, at -> at >= 0, at -> at - 1)
                .filter(at -> messages.get(at).role() == Role.ASSISTANT)
                .limit(LOOKED_AT)
                .boxed();
    }

    private List<String> namesOfEcho(int at) {
        List<String> names = namesOf(at, messages.get(at));
        if (messages.get(at).toolCalls().isEmpty()) {
            names.add(nameOfBroken(at));
        }
        return names;
    }

    /** The best comes first. Some clients put the time in their system message, so one name does without it. */
    private List<String> namesOf(int at, Message answer) {
        String history = Ids.hash(prefixes.get(at) + keyOf(answer));
        List<String> names = new ArrayList<>(List.of("exact:" + Ids.hash(system + history), "history:" + history));
        if (!answer.toolCalls().isEmpty()) {
            names.add("calls:"
                    + Ids.hash(system
                            + prefixes.get(0)
                            + keyOf(answer)
                            + Json.write(answer.toolCalls().stream()
                                    .map(call -> call.inputOrEmpty().hashCode())
                                    .toList())));
        }
        return names;
    }

    private String nameOfBroken(int at) {
        return "broken:" + Ids.hash(system + prefixes.get(at));
    }

    private static String keyOf(Message message) {
        StringBuilder key = new StringBuilder(message.role() + " " + message.toolCallId() + " ");
        if (message.role() != Role.ASSISTANT) {
            key.append(message.text().strip().replace("\r\n", "\n"));
            message.content().stream()
                    .filter(block -> block instanceof Block.Image || InputItems.isFile(block))
                    .forEach(block -> key.append(Ids.hash(Json.write(block))));
        } else if (message.toolCalls().isEmpty()) {
            key.append(WHITE_SPACE.matcher(message.text()).replaceAll(""));
        } else {
            message.toolCalls()
                    .forEach(call -> key.append(call.id())
                            .append(' ')
                            .append(call.name())
                            .append(' '));
        }
        return key.toString();
    }
}
