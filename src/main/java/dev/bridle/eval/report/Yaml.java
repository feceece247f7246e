package dev.bridle.eval.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator.Feature;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.bridle.schema.Json;
import java.io.UncheckedIOException;

/** Writes YAML in which every string is quoted and on one line, so that no text reads back as anything else. */
public final class Yaml {
    private static final ObjectMapper WRITER = YAMLMapper.builder()
            .disable(Feature.WRITE_DOC_START_MARKER, Feature.SPLIT_LINES)
            .enable(Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .build();

    private Yaml() {}

    public static String write(Object value) {
        try {
            return WRITER.writeValueAsString(Json.tree(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
