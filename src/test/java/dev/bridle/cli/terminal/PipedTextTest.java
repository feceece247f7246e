package dev.bridle.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bridle.agent.Command;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PipedTextTest {

    @Test
    void aWindowsFileIsTheSameText() {
        var in = new ByteArrayInputStream("\uFEFFé\r\nb\r\n".getBytes(UTF_8));
        assertThat(PipedText.readUnlessSilent(in, Duration.ofMinutes(1))).contains("é\nb");
    }

    @Test
    void whatIsNotTextOrIsTooLargeIsRefused() {
        assertThatThrownBy(() -> PipedText.read(new ByteArrayInputStream("a".getBytes(UTF_16))))
                .hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> PipedText.read(new ByteArrayInputStream(new byte[Command.MAX_BYTES + 1])))
                .hasMessageContaining("16 MB");
    }

    @Test
    void aPipeThatStaysSilentIsNotWaitedFor() throws IOException {
        try (PipedOutputStream writer = new PipedOutputStream()) {
            assertThat(PipedText.readUnlessSilent(new PipedInputStream(writer), Duration.ofMillis(10)))
                    .isEmpty();
        }
    }
}
