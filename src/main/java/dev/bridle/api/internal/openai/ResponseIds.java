package dev.bridle.api.internal.openai;

import dev.bridle.session.internal.runs.LogPlace;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ids of a response and of its items. Each is the place in a log where the response's request was committed. */
final class ResponseIds {
    private static final Pattern ID = Pattern.compile("(?:resp|msg)_([0-9a-f]{32})(0|[1-9]\\d{0,11})");
    private static final String SESSION = "ses_";

    private ResponseIds() {}

    static String ofResponse(LogPlace place) {
        return of("resp_", place);
    }

    static String ofCompletion(LogPlace place) {
        return of("chatcmpl-", place);
    }

    static String ofMessage(LogPlace place) {
        return of("msg_", place);
    }

    static String ofCall(LogPlace place, int index) {
        return of("fc_", place) + "_" + index;
    }

    /** The place in the id of a response or of its message. */
    static Optional<LogPlace> placeOf(String id) {
        Matcher parts = ID.matcher(id);
        return parts.matches()
                ? Optional.of(new LogPlace(SESSION + parts.group(1), Long.parseLong(parts.group(2))))
                : Optional.empty();
    }

    private static String of(String prefix, LogPlace place) {
        return prefix + place.sessionId().substring(SESSION.length()) + place.seq();
    }
}
