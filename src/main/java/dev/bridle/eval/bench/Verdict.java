package dev.bridle.eval.bench;

/** How an answer was judged. */
public enum Verdict {
    RIGHT,
    WRONG,
    /** Judging takes something that Bridle does not have, such as a private answer or the official harness. */
    UNSCORED;

    static Verdict of(boolean right) {
        return right ? RIGHT : WRONG;
    }
}
