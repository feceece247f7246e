package dev.bridle.cli.terminal;

import dev.bridle.agent.Command;
import dev.bridle.schema.Rejected;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The text that is piped to a command. */
public final class PipedText {

    private PipedText() {}

    public static String read(InputStream in) {
        try {
            byte[] bytes = in.readNBytes(Command.MAX_BYTES + 1);
            if (bytes.length > Command.MAX_BYTES) {
                throw Rejected.badInput("standard input is larger than " + (Command.MAX_BYTES >> 20) + " MB");
            }
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n").stripTrailing();
        } catch (CharacterCodingException e) {
            throw Rejected.badInput("standard input is not UTF-8 text");
        } catch (IOException e) {
            throw Rejected.badInput("standard input cannot be read: " + e.getMessage());
        }
    }

    /** Empty if the pipe stays silent: programs often leave one open that they never write to. */
    public static Optional<String> readUnlessSilent(InputStream in, Duration patience) {
        BufferedInputStream buffered = new BufferedInputStream(in);
        FutureTask<Void> firstByte = new FutureTask<>(() -> {
            buffered.mark(1);
            buffered.read();
            buffered.reset();
            return null;
        });
        Thread waiter = new Thread(firstByte, "pipe");
        waiter.setDaemon(true);
        waiter.start();
        try {
            firstByte.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            return Optional.of(read(buffered));
        } catch (TimeoutException | ExecutionException | InterruptedException e) {
            return Optional.empty();
        }
    }
}
