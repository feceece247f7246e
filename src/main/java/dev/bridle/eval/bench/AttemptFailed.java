package dev.bridle.eval.bench;

/** A task got no answer, for a reason such as a provider that is down. It is not scored, and a later run tries again. */
final class AttemptFailed extends RuntimeException {
    AttemptFailed(String why) {
        super(why, null, false, false);
    }
}
