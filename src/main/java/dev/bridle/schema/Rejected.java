package dev.bridle.schema;

/** A request that Bridle will not carry out. Its message is meant for the user, who is shown no stack trace. */
public final class Rejected extends RuntimeException {

    public enum Kind {
        BAD_INPUT,
        FORBIDDEN,
        NOT_FOUND,
        CONFLICT,
        TOO_LARGE,
        OVER_LIMIT,
        UNAVAILABLE
    }

    private final Kind kind;
    private final String code;

    public Rejected(Kind kind, String code, String message) {
        super(message, null, false, false);
        this.kind = kind;
        this.code = code;
    }

    public static Rejected badInput(String message) {
        return new Rejected(Kind.BAD_INPUT, "BAD_INPUT", message);
    }

    /** Stops the start with one line that names the setting. */
    public static Rejected badSetting(String name, String problem) {
        return new Rejected(Kind.BAD_INPUT, "BAD_SETTING", name + ": " + problem);
    }

    public static Rejected notFound(String what) {
        return new Rejected(Kind.NOT_FOUND, "NOT_FOUND", "There is no " + what + ".");
    }

    public Kind kind() {
        return kind;
    }

    public Failure failure() {
        return new Failure(code, String.valueOf(getMessage()));
    }
}
