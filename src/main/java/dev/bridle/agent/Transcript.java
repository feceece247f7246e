package dev.bridle.agent;

import java.util.List;
import java.util.Map;

/** Events, with the texts that they refer to by hash. */
public record Transcript(List<Stored> events, Map<String, String> texts) {}
