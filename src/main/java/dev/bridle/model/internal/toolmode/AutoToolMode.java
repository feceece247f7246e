package dev.bridle.model.internal.toolmode;

import dev.bridle.model.Capabilities;
import dev.bridle.model.ModelAdapter;
import dev.bridle.model.ModelEvent;
import dev.bridle.model.ModelRequest;
import dev.bridle.model.Sampling;
import dev.bridle.model.internal.fit.InWords;
import dev.bridle.model.internal.fit.Previewable;
import dev.bridle.model.internal.toolmode.ServerProbe.Level;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;

/** A model that gets native tools unless its server says that it takes none, and is then constrained. */
public record AutoToolMode(String model, ToolSupport support, ModelAdapter natively, ModelAdapter constrained)
        implements ModelAdapter, Previewable {

    @Override
    public String name() {
        return natively.name();
    }

    @Override
    public Capabilities capabilities() {
        return natively.capabilities();
    }

    @Override
    public Multi<ModelEvent> stream(ModelRequest request) {
        if (request.tools().isEmpty()) {
            return natively.stream(request);
        }
        return support.level(model)
                .onItem()
                .transformToMulti(level -> level == Level.NONE
                        ? constrained.stream(request)
                        : untilRefused(fitted(request, level), request));
    }

    @Override
    public Uni<ModelRequest> preview(ModelRequest request) {
        if (request.tools().isEmpty()) {
            return ((Previewable) natively).preview(request);
        }
        return support.level(model)
                .chain(level ->
                        ((Previewable) (level == Level.NONE ? constrained : natively)).preview(fitted(request, level)));
    }

    private static ModelRequest fitted(ModelRequest request, Level level) {
        return switch (level) {
            case FULL, NONE -> request;
            case UNMARKED_RESULTS -> TextHistory.withMarkedResults(request);
            case TOOLS_OR_SCHEMA -> mayCall(request) ? InWords.responseSchema(request) : request;
        };
    }

    private static boolean mayCall(ModelRequest request) {
        return !Sampling.ToolChoice.NONE.equals(request.sampling().toolChoice());
    }

    /** A refusal is the only event of its stream. */
    private Multi<ModelEvent> untilRefused(ModelRequest sent, ModelRequest original) {
        return natively.stream(sent)
                .skip()
                .first(event -> support.refusesTools(model, event))
                .onCompletion()
                .ifEmpty()
                .switchTo(() -> constrained.stream(original));
    }
}
