package dev.bridle.agent;

/** The log took no more: its database failed, or the run is another process's now. The loop stops without a word. */
public final class LogFailure extends RuntimeException {

    public LogFailure(Throwable cause) {
        super(cause.getMessage(), cause, false, false);
    }
}
