package dev.bridle.context.notes;

import java.time.Instant;

/** The notes as they once were. The id follows from their paths and contents alone. */
public record RetrieverVersion(String id, Instant createdAt, int files) {}
