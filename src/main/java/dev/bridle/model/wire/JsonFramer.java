package dev.bridle.model.wire;

import dev.bridle.model.ModelFault;

/** Finds each outermost JSON object: a whole reply, one a line, or the members of an array. */
final class JsonFramer extends Framer {
    private int depth;
    private boolean inString;
    private boolean escaped;

    JsonFramer(Frames frames) {
        super(frames);
    }

    @Override
    void feed(byte[] bytes, int from, int to) {
        int start = from;
        for (int i = from; i < to; i++) {
            byte b = bytes[i];
            if (inString) {
                inString = escaped || b != '"';
                escaped = !escaped && b == '\\';
            } else if (b == '{') {
                depth++;
            } else if (depth == 0) {
                if (" \t\r\n,[]".indexOf(b) < 0) {
                    throw ModelFault.badResponse("The reply is not JSON.");
                }
                start = i + 1;
            } else if (b == '"') {
                inString = true;
            } else if (b == '}' && --depth == 0) {
                append(bytes, start, i + 1);
                int size = length;
                length = 0;
                start = i + 1;
                frames.accept(buffer, size, false);
            }
        }
        append(bytes, start, to);
    }

    @Override
    void end() {
        if (depth > 0) {
            throw ModelFault.badResponse("The reply stopped in the middle of a JSON object.");
        }
    }
}
