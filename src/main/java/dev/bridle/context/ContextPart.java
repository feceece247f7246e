package dev.bridle.context;

/** A named piece of the system prompt, exactly as the model reads it. */
public record ContextPart(String name, String text) {

    /** The agent's own prompt, which is always the first part. */
    public static final String PROMPT = "prompt";
}
