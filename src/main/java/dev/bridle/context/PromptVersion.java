package dev.bridle.context;

import java.time.Instant;

/** One wording of an agent's prompt. The id follows from the name and the content; the time is when it was first used. */
public record PromptVersion(String id, String name, String contentHash, Instant createdAt) {}
