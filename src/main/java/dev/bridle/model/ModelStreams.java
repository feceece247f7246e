package dev.bridle.model;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.operators.multi.processors.UnicastProcessor;
import io.smallrye.mutiny.subscription.Cancellable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Ways to read a model's stream. */
public final class ModelStreams {

    private ModelStreams() {}

    /**
     * Copies of one reply, each for one subscriber, who gets every event at their own pace. The first subscription makes
     * the request, and it is closed when every reader has cancelled.
     */
    public static List<Multi<ModelEvent>> copy(Multi<ModelEvent> source, int readers) {
        List<UnicastProcessor<ModelEvent>> queues = Stream.generate(UnicastProcessor::<ModelEvent>create)
                .limit(readers)
                .toList();
        AtomicBoolean started = new AtomicBoolean();
        AtomicInteger reading = new AtomicInteger(readers);
        CompletableFuture<Cancellable> request = new CompletableFuture<>();
        Runnable startOnce = () -> {
            if (started.compareAndSet(false, true)) {
                request.complete(source.subscribe()
                        .with(
                                event -> queues.forEach(queue -> queue.onNext(event)),
                                () -> queues.forEach(UnicastProcessor::onComplete)));
            }
        };
        Runnable leave = () -> {
            if (reading.decrementAndGet() == 0) {
                var unused = request.thenAccept(Cancellable::cancel);
            }
        };
        return queues.stream()
                .map(queue -> queue.onSubscription()
                        .invoke(startOnce)
                        .onCancellation()
                        .invoke(leave))
                .toList();
    }

    /**
     * The model's stream, which {@code abort} ends with a cancelled reply that holds the text so far. If it has already
     * completed, no request is made and that reply is the only event.
     */
    public static Multi<ModelEvent> abortable(ModelAdapter model, ModelRequest request, CompletionStage<?> abort) {
        return Multi.createFrom().emitter(out -> {
            PartialReply partial = new PartialReply(model.name());
            AtomicBoolean ended = new AtomicBoolean();
            var unused = abort.whenComplete((result, failure) -> {
                synchronized (partial) {
                    if (!ended.getAndSet(true)) {
                        out.emit(new ModelEvent.Failed(partial.cancelled())).complete();
                    }
                }
            });
            if (!ended.get()) {
                Cancellable call = model.stream(request)
                        .subscribe()
                        .with(
                                event -> {
                                    synchronized (partial) {
                                        if (!ended.get()) {
                                            ended.set(event instanceof ModelEvent.Terminal);
                                            partial.add(event);
                                            out.emit(event);
                                        }
                                    }
                                },
                                out::complete);
                out.onTermination(call::cancel);
            }
        });
    }
}
