package dev.bridle.eval.bench;

/** One item of a benchmark. Attempting and judging are apart, so that stored answers can be scored again. */
public interface Task {
    String id();

    /** The category, level or site under which the task is counted. */
    String group();

    /** Refuses a task that lacks something from the user, before any model is paid for. */
    default void checkReady() {}

    /** Blocks until the contestant has answered; throws {@link AttemptFailed} if it could not. */
    Answer attempt(Contestant contestant);

    Verdict judge(Answer answer);
}
