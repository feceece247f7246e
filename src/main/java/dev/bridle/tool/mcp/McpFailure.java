package dev.bridle.tool.mcp;

import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.client.McpMissingClientCapabilityException;
import io.modelcontextprotocol.modern.client.transport.McpHttpStatusException;
import io.modelcontextprotocol.spec.McpError;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Objects;

/** Why a request got no result, in words that follow "the server": "it exited with code 3". */
class McpFailure extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_QUOTED_CHARS = 300;

    static final String NO_ANSWER = "it did not answer";
    static final String TOO_LARGE = "it sent a message of more than " + (Messages.MAX_BYTES >> 20) + " MB";
    static final String NEEDS_INPUT =
            "it asks for input, and Bridle gives only forms, to a server whose entry has \"elicitation\": true";

    /** The server answered, with an error. */
    static class Refused extends McpFailure {
        private static final long serialVersionUID = 1;

        Refused(String cause) {
            super(cause);
        }
    }

    /** The server has forgotten the session, and so did not act on the request. */
    static final class SessionLost extends Refused {
        private static final long serialVersionUID = 1;

        SessionLost() {
            super("it no longer knows the session");
        }
    }

    /** The server wants an OAuth token, and none could be got. */
    static final class NoToken extends Refused {
        private static final long serialVersionUID = 1;

        NoToken(String cause) {
            super("it needs a token, and " + cause);
        }
    }

    McpFailure(String cause) {
        super(cause, null, false, false);
    }

    /** The SDK's failures, in these terms. */
    static McpFailure of(Throwable failure) {
        for (Throwable inner = failure; inner != null; inner = inner.getCause()) {
            if (inner instanceof McpFailure own) {
                return own;
            } else if (inner instanceof McpHttpStatusException status) {
                return ofStatus(status.statusCode(), Objects.toString(status.body(), ""));
            } else if (inner instanceof McpMissingClientCapabilityException) {
                return new Refused(NEEDS_INPUT);
            } else if (inner instanceof McpError || inner instanceof McpException) {
                return new Refused(causeOf(inner));
            }
        }
        return new McpFailure(causeOf(failure));
    }

    static McpFailure ofStatus(int status, String body) {
        // Whole or not at all: half of a secret would not be masked.
        String quoted = Messages.parse(body).at("/error/message").asText(body.length() > MAX_QUOTED_CHARS ? "" : body);
        String said = ("it answered with HTTP status " + status + " " + quoted.replaceAll("\\s+", " ")).strip();
        return status / 100 == 5 ? new McpFailure(said) : new Refused(said);
    }

    static void requireSmall(int messageBytes) {
        if (messageBytes > Messages.MAX_BYTES) {
            throw new McpFailure(TOO_LARGE);
        }
    }

    /** The innermost message, which is the one that says what went wrong. */
    static String causeOf(Throwable failure) {
        String cause = failure.getClass().getSimpleName();
        for (Throwable inner = failure; inner != null; inner = inner.getCause()) {
            if (inner instanceof ConnectException || inner instanceof UnknownHostException) {
                return "it refused the connection, or its address is unknown";
            }
            cause = inner.getMessage() == null ? cause : inner.getMessage();
        }
        return cause;
    }
}
