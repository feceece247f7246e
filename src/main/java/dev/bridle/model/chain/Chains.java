package dev.bridle.model.chain;

import dev.bridle.model.ModelAdapter;
import dev.bridle.telemetry.Metrics;
import dev.bridle.telemetry.Secrets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes chains, and holds what they share: a model has one breaker, in however many chains it stands. */
public final class Chains {
    /** Users may name any model of a provider, and each name costs a breaker and a set of metrics. */
    private static final int MAX_TRACKED_MODELS = 500;

    final RetryPolicy policy;
    final Prices prices;
    final Metrics metrics;
    final Secrets secrets;
    private final Map<String, Breaker> breakers = new ConcurrentHashMap<>();

    public Chains(RetryPolicy policy, Prices prices, Metrics metrics, Secrets secrets) {
        this.policy = policy;
        this.prices = prices;
        this.metrics = metrics;
        this.secrets = secrets;
    }

    public ModelAdapter of(List<ModelAdapter> models) {
        return new Chain(this, models.stream().map(this::member).toList());
    }

    private Chain.Member member(ModelAdapter model) {
        String name = model.name();
        if (breakers.size() >= MAX_TRACKED_MODELS && !breakers.containsKey(name)) {
            return new Chain.Member(model, new Breaker(policy), "other");
        }
        return new Chain.Member(model, breakers.computeIfAbsent(name, key -> new Breaker(policy)), secrets.mask(name));
    }
}
