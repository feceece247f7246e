package dev.bridle.model.wire;

import dev.bridle.model.ModelFault;

/** Server-sent events. The buffer holds the event's data so far, followed by the line that is being read. */
final class SseFramer extends Framer {
    private static final int MAX_STRAY_BYTES = 64 << 10;
    private static final byte[] NEWLINE = {'\n'};

    private enum Kind {
        DATA,
        ERROR,
        PING
    }

    private int lineStart;
    private boolean afterCarriageReturn;
    private Kind kind = Kind.DATA;
    private final StringBuilder stray = new StringBuilder();

    SseFramer(Frames frames) {
        super(frames);
    }

    @Override
    void feed(byte[] bytes, int from, int to) {
        int start = from;
        for (int i = from; i < to; i++) {
            byte b = bytes[i];
            if (b == '\n' || b == '\r') {
                boolean secondHalfOfCrlf = b == '\n' && afterCarriageReturn && i == start && length == lineStart;
                if (!secondHalfOfCrlf) {
                    append(bytes, start, i);
                    endLine();
                }
                afterCarriageReturn = b == '\r';
                start = i + 1;
            }
        }
        append(bytes, start, to);
    }

    /** Servers leave out the last blank line, so an unfinished event counts. */
    @Override
    void end() {
        endLine();
        dispatch();
        if (!stray.isEmpty()) {
            throw notAStream();
        }
    }

    private void endLine() {
        if (length == lineStart) {
            dispatch();
        } else if (startsWith("data:")) {
            keepValue("data:".length());
        } else if (startsWith("error:")) {
            kind = Kind.ERROR;
            keepValue("error:".length());
        } else {
            if (startsWith("event:")) {
                kind = switch (text(buffer, lineStart + "event:".length(), length)
                        .strip()) {
                    case "error" -> Kind.ERROR;
                    case "ping", "keepalive", "keep-alive", "heartbeat" -> Kind.PING;
                    default -> Kind.DATA;
                };
            } else if (!startsWith(":") && !startsWith("id:") && !startsWith("retry:")) {
                noteStrayLine();
            }
            length = lineStart;
        }
    }

    private void keepValue(int prefix) {
        int from = lineStart + prefix;
        while (from < length && buffer[from] == ' ') {
            from++;
        }
        System.arraycopy(buffer, from, buffer, lineStart, length - from);
        length -= from - lineStart;
        if (length > 0) {
            append(NEWLINE, 0, 1);
        }
        lineStart = length;
    }

    /** A server that fails in mid-stream may write a bare JSON error, and a gateway a page of text. */
    private void noteStrayLine() {
        stray.append(text(buffer, lineStart, Math.min(length, lineStart + MAX_STRAY_BYTES + 1))
                .strip());
        if (stray.length() > MAX_STRAY_BYTES) {
            throw notAStream();
        }
    }

    private ModelFault notAStream() {
        return ProviderErrors.ofStrayText(stray.toString());
    }

    private void dispatch() {
        int size = lineStart - 1;
        Kind ended = kind;
        length = 0;
        lineStart = 0;
        kind = Kind.DATA;
        if (size > 0 && ended != Kind.PING) {
            frames.accept(buffer, size, ended == Kind.ERROR);
        }
    }

    private boolean startsWith(String prefix) {
        if (length - lineStart < prefix.length()) {
            return false;
        }
        for (int i = 0; i < prefix.length(); i++) {
            if (buffer[lineStart + i] != prefix.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
