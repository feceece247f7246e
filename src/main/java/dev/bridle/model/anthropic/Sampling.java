package dev.bridle.model.anthropic;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.model.wire.Efforts;
import dev.bridle.model.wire.Prompt;
import dev.bridle.schema.Block;
import dev.bridle.schema.Message;
import dev.bridle.schema.Role;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The output limit, thinking and temperature, which constrain each other and differ between Claude's generations. */
final class Sampling {
    /** The API requires a limit. */
    private static final int USUAL_MAX_TOKENS = 16_384;

    private static final int MIN_BUDGET = 1_024;

    /** Up to 4.5, thinking takes a budget of tokens; later models take an effort. */
    private static final Pattern TAKES_BUDGET = Pattern.compile("claude-(3|[a-z]+-4(?![-.][6-9](?!\\d)))");

    /** From 4.7 on, a temperature is refused. */
    private static final Pattern FIXED_TEMPERATURE = Pattern.compile("claude-[a-z]+-(4[-.][7-9]|[5-9])(?!\\d)");

    private Sampling() {}

    static void write(Prompt prompt, ObjectNode options) {
        int usual = Math.max(
                1, Math.min(USUAL_MAX_TOKENS, prompt.endpoint().capabilities().windowTokens() / 4));
        int limit = Objects.requireNonNullElse(prompt.maxOutputTokens(), usual);
        options.put("max_tokens", limit);
        String effort = prompt.endpoint().reasoningEffort();
        if ("none".equals(effort)) {
            options.putObject("thinking").put("type", "disabled");
        } else if (effort != null && !TAKES_BUDGET.matcher(prompt.model()).find()) {
            options.putObject("thinking").put("type", "adaptive").put("display", "summarized");
            options.putObject("output_config").put("effort", effort.equals("minimal") ? "low" : effort);
            return;
        } else if (effort != null && limit / 2 >= MIN_BUDGET && mayThink(prompt.messages())) {
            options.putObject("thinking")
                    .put("type", "enabled")
                    .put("budget_tokens", Math.min(Efforts.budget(effort), limit / 2));
            return;
        }
        if (prompt.temperature() != null
                && !FIXED_TEMPERATURE.matcher(prompt.model()).find()) {
            options.put("temperature", prompt.temperature());
        }
    }

    /** Budgeted thinking cannot be switched on in a round of calls that began without it, as another vendor's did. */
    private static boolean mayThink(List<Message> messages) {
        boolean thought = true;
        for (int i = messages.size() - 1; i >= 0 && messages.get(i).role() != Role.USER; i--) {
            if (messages.get(i).role() == Role.ASSISTANT) {
                thought = messages.get(i).content().get(0) instanceof Block.Reasoning;
            }
        }
        return thought;
    }
}
