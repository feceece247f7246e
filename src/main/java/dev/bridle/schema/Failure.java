package dev.bridle.schema;

/** An error as data: a stable code for programs and a message for people. */
public record Failure(String code, String message) {}
