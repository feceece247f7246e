package dev.bridle.eval.bench;

import dev.bridle.schema.Json;
import dev.bridle.schema.Rejected;
import dev.bridle.schema.UserFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/** The answers so far, one a line. Each is written as it comes, so a run that is stopped goes on from there. */
final class AnswerFile {
    /** How every line that {@link #add} writes begins. */
    private static final String LINE_START = "{\"id\":";

    private final Path file;

    AnswerFile(Path file) {
        this.file = file;
    }

    /** The stored answers by task, which must all be this contestant's. Makes the file if there is none. */
    Map<String, Answer> resume(String contestant) {
        append("");
        endLastLine();
        Map<String, Answer> answers = new HashMap<>();
        for (Answer answer : DataFiles.records(file, line -> Json.convert(line, Answer.class))) {
            if (!contestant.equals(answer.by())) {
                throw UserFiles.problem(
                        file, "holds answers that are not by " + contestant + "; name another file with --out");
            }
            answers.put(answer.id(), answer);
        }
        return answers;
    }

    synchronized void add(Answer answer) {
        append(Json.write(answer) + "\n");
    }

    /** A process that was killed may have left half an answer, which is dropped. Anything else is kept. */
    private void endLastLine() {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            // One character a byte, since the cut may be inside a UTF-8 sequence.
            String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
            int start = bytes.lastIndexOf('\n') + 1;
            String last = bytes.substring(start);
            if (isJson(last)) {
                append("\n");
            } else if (last.startsWith(LINE_START) || LINE_START.startsWith(last)) {
                channel.truncate(start);
            }
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private static boolean isJson(String text) {
        try {
            return Json.parse(text).isObject();
        } catch (Rejected e) {
            return false;
        }
    }

    private void append(String text) {
        try {
            Files.write(
                    file, text.getBytes(StandardCharsets.UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private Rejected unwritable(IOException e) {
        return UserFiles.problem(file, "cannot be written: " + e);
    }
}
