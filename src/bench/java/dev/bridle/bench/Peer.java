package dev.bridle.bench;

import java.util.function.Consumer;

/** Answers a prompt by streaming from the provider, as its library's own guide does it, and stores nothing. */
interface Peer {
    void answer(String prompt, Consumer<String> onText, Runnable onEnd, Consumer<Throwable> onFailure);
}
