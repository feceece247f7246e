package dev.bridle.eval.run;

import dev.bridle.eval.cases.EvalCase;
import dev.bridle.model.ModelAdapter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A case that is ready to run, with all that it names found and checked.
 *
 * @param model gives each attempt its own, since a script is used up
 * @param live for a case with recorded replies, the same case with a real model, if there is one
 * @param versions those of the case and its fixture
 */
record PreparedCase(
        EvalCase evalCase,
        int attempts,
        String agent,
        Supplier<ModelAdapter> model,
        @Nullable ModelAdapter judge,
        Listing workspace,
        @Nullable Path notes,
        Map<String, String> versions,
        List<String> warnings,
        boolean scripted,
        @Nullable PreparedCase live) {}
