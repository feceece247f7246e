package dev.bridle.cli.terminal;

import dev.bridle.cli.internal.ChatHost;
import dev.bridle.cli.internal.display.Printable;
import dev.bridle.schema.Rejected;
import dev.bridle.session.internal.files.SessionFiles;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes slash commands, their arguments, and paths in the session's workspace, wherever that is. */
final class TabCompletion implements Completer {
    private final ChatHost host;
    private final ChatHost.Offer offer;
    private final Supplier<String> sessionId;

    TabCompletion(ChatHost host, ChatHost.Offer offer, Supplier<String> sessionId) {
        this.host = host;
        this.offer = offer;
        this.sessionId = sessionId;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        candidatesFor(line)
                .filter(candidate -> Printable.exact(candidate.value()).equals(candidate.value()))
                .filter(candidate -> candidate.value().lines().count() == 1)
                .forEach(candidates::add);
    }

    private Stream<Candidate> candidatesFor(ParsedLine line) {
        String word = line.word().substring(0, line.wordCursor());
        if (line.wordIndex() == 0 && word.startsWith("/")) {
            return Stream.of(SlashCommand.values())
                    .map(each -> new Candidate(each.word(), each.word(), null, each.purpose, null, null, true));
        }
        return switch (line.words().get(0)) {
            case "/model" -> offer.models().stream().map(Candidate::new);
            case "/agent" -> offer.agents().stream().map(Candidate::new);
            default -> paths(word);
        };
    }

    /** An {@code @} or a quote before the path stays. */
    private Stream<Candidate> paths(String word) {
        String path = word.replaceFirst("^[@`'\"(]+", "");
        String folder = path.substring(0, path.lastIndexOf('/') + 1);
        String before = word.substring(0, word.length() - path.length()) + folder;
        try {
            return host.files(sessionId.get(), folder.isEmpty() ? "." : folder).files().stream()
                    .map(file -> candidate(before, file));
        } catch (Rejected noSuchFolder) {
            return Stream.empty();
        }
    }

    private static Candidate candidate(String before, SessionFiles.FileEntry file) {
        String name = file.path().substring(file.path().lastIndexOf('/') + 1) + (file.directory() ? "/" : "");
        return new Candidate(before + name, name, null, null, null, null, !file.directory());
    }
}
