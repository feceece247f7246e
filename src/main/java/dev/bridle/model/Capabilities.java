package dev.bridle.model;

/**
 * What a model can do by itself.
 *
 * @param windowTokens how much a request and its reply may hold; for a chain, the least of its members'
 */
public record Capabilities(boolean streaming, boolean nativeTools, boolean images, int windowTokens) {}
