package dev.bridle.eval.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bridle.eval.internal.UserFolders;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import dev.bridle.schema.internal.Rejections;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Reads the records that benchmarks are published as. Every refusal names the file and the record. */
final class DataFiles {
    private DataFiles() {}

    /** A JSON list of objects, or one object a line, whatever the file is named. */
    static <T> List<T> records(Path file, Function<JsonNode, T> reader) {
        if (hasExtension(file, ".parquet")) {
            throw UserFiles.problem(file, "Parquet is not read; convert it to JSON Lines first");
        }
        String text = UserFiles.text(file);
        List<T> records = new ArrayList<>();
        if (text.stripLeading().startsWith("[")) {
            for (JsonNode item : UserFiles.naming(file, () -> UserFiles.json(text))) {
                records.add(Rejections.at(file + ": item " + (records.size() + 1), () -> reader.apply(object(item))));
            }
            return records;
        }
        int number = 0;
        for (String line : text.lines().toList()) {
            number++;
            if (!line.isBlank()) {
                records.add(Rejections.at(file + ": line " + number, () -> reader.apply(object(UserFiles.json(line)))));
            }
        }
        return records;
    }

    /** The folder's files with this extension, by name. */
    static List<Path> in(Path folder, String extension) {
        return UserFolders.list(folder, file -> hasExtension(file, extension));
    }

    static String stem(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("\\.[^.]*$", "");
    }

    /** A field that must be a string or a number, as text. Exports from data frames write 12 as 12.0. */
    static String text(JsonNode record, String field) {
        JsonNode value = record.path(field);
        if (!value.isTextual() && !value.isNumber()) {
            throw Rejected.badInput("'" + field + "' is missing, or is not text");
        }
        return value.canConvertToExactIntegral() ? value.bigIntegerValue().toString() : value.asText();
    }

    static List<JsonNode> list(JsonNode record, String field) {
        if (!record.path(field).isArray()) {
            throw Rejected.badInput("'" + field + "' is missing, or is not a list");
        }
        return record.path(field).valueStream().toList();
    }

    private static boolean hasExtension(Path file, String extension) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(extension);
    }

    private static JsonNode object(JsonNode record) {
        if (!record.isObject()) {
            throw Rejected.badInput("expected a JSON object");
        }
        return record;
    }
}
