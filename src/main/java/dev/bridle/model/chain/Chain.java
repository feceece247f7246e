package dev.bridle.model.chain;

import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.stream.Collectors;

/** Models in the order in which they are tried. */
record Chain(Chains shared, List<Member> members) implements ModelAdapter {
    /** {@code label} names the model in metrics. */
    record Member(ModelAdapter model, Breaker breaker, String label) {}

    @Override
    public String name() {
        return members.stream().map(member -> member.model().name()).collect(Collectors.joining(","));
    }

    /** The first model's, but the least window, since any member may have to take the request. */
    @Override
    public Capabilities capabilities() {
        Capabilities first = members.get(0).model().capabilities();
        int window = members.stream()
                .mapToInt(member -> member.model().capabilities().windowTokens())
                .min()
                .orElseThrow();
        return new Capabilities(first.streaming(), first.nativeTools(), first.images(), window);
    }

    @Override
    public Multi<ModelEvent> stream(ModelRequest request) {
        return Multi.createFrom().emitter(out -> new ChainCall(this, request, out).start());
    }
}
