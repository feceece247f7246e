package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.schema.Rejected;
import java.util.Map;

/**
 * A call that BFCL expects.
 *
 * @param alternatives for each parameter, the list of values that it may have
 * @param schema the offered function's parameters
 */
record BfclCall(String name, JsonNode alternatives, JsonNode schema) {
    static BfclCall of(String name, JsonNode alternatives, Map<String, JsonNode> offered) {
        JsonNode schema = offered.get(name);
        if (schema == null) {
            throw Rejected.badInput("the expected function '" + name + "' is not offered");
        }
        return new BfclCall(name, alternatives, schema);
    }

    boolean matches(Answer.Call call) {
        JsonNode input = call.input();
        return call.name().equals(name)
                && schema.path("required").valueStream().allMatch(parameter -> input.has(parameter.asText()))
                && input.propertyStream().allMatch(given -> accepts(given.getKey(), given.getValue()))
                && BfclArguments.omitsOnlyWhatItMay(input, alternatives);
    }

    private boolean accepts(String parameter, JsonNode value) {
        JsonNode declared = schema.path("properties").get(parameter);
        return declared != null
                && alternatives.has(parameter)
                && BfclArguments.accepts(declared, alternatives.get(parameter), value);
    }
}
