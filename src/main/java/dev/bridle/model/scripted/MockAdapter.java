package dev.bridle.model.scripted;

import dev.bridle.model.Capabilities;
import java.util.List;

/** A queue of replies that stands in for a provider which cannot stream: each block arrives in one piece. */
public final class MockAdapter extends ScriptedModel {

    public MockAdapter(Turn... replies) {
        super("mock/replies", new Capabilities(false, true, true, WINDOW_TOKENS), List.of(replies));
    }
}
