package dev.bridle.tool;

import java.util.List;

/**
 * The policy's answer for one call.
 *
 * @param reason names the rule or default that decided, and quotes none of the call's input, since it goes on spans
 * @param grants for an {@code ask}: the rules that "always, for this session" would add; empty when there are none
 */
public record Ruling(Decision decision, String reason, List<String> grants) {}
