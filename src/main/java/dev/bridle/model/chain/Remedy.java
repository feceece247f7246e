package dev.bridle.model.chain;

import dev.bridle.model.ModelErrorCode;
import dev.bridle.schema.Reply;
import dev.bridle.schema.StopReason;

/** What a chain does after a reply. */
enum Remedy {
    NONE,
    RETRY,
    NEXT_MODEL;

    /** A wrong key is for the operator to mend and an overflow for the loop, so both end the chain. */
    static Remedy of(Reply reply) {
        if (reply.stopReason() != StopReason.ERROR
                || ModelErrorCode.MODEL_AUTH_FAILED.matches(reply.error())
                || ModelErrorCode.MODEL_CONTEXT_OVERFLOW.matches(reply.error())) {
            return NONE;
        }
        return ModelErrorCode.MODEL_BAD_REQUEST.matches(reply.error()) ? NEXT_MODEL : RETRY;
    }
}
