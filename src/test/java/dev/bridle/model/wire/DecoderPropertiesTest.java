package dev.bridle.model.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bridle.model.Contract;
import dev.bridle.model.Vendor;
import dev.bridle.schema.Json;
import dev.bridle.schema.Reply;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DecoderPropertiesTest {
    private static final List<String> ODD_VALUES =
            List.of("null", "-1", "1e99", "\"\"", "\"x\"", "[]", "[null]", "{}", "true");

    @Property(tries = 300, seed = "1")
    void anyCutOfTheSameBytesGivesTheSameEvents(@ForAll Vendor vendor, @ForAll long seed) {
        byte[] body = bytes(vendor.stream());

        assertThat(vendor.decode(cut(body, new Random(seed)))).isEqualTo(vendor.decode(List.of(body)));
    }

    @Property(tries = 1000, seed = "2")
    void mutatedBytesEndInOneReplyHoweverTheyAreCut(
            @ForAll Vendor vendor, @ForAll boolean streamed, @ForAll long seed) {
        Random random = new Random(seed);
        byte[] body = bytes(streamed ? vendor.stream() : vendor.whole);
        for (int i = random.nextInt(4); i >= 0; i--) {
            body[random.nextInt(body.length)] = (byte) random.nextInt(256);
        }
        body = Arrays.copyOf(body, random.nextBoolean() ? body.length : random.nextInt(body.length));

        Reply inPieces = Contract.check(vendor.decode(cut(body, random)));
        Reply atOnce = Contract.check(vendor.decode(List.of(body)));

        assertThat(inPieces)
                .extracting(Reply::text, Reply::stopReason, Reply::error)
                .containsExactly(atOnce.text(), atOnce.stopReason(), atOnce.error());
    }

    @Property(tries = 1000, seed = "3")
    void eventsInAnyOrderWithFieldsOfAnyTypeAreReadWithoutAnException(@ForAll Vendor vendor, @ForAll long seed) {
        Random random = new Random(seed);
        List<JsonNode> events =
                new ArrayList<>(vendor.events.lines().map(Json::parse).toList());
        events.add(
                random.nextInt(events.size()),
                events.get(random.nextInt(events.size())).deepCopy());
        events.remove(random.nextInt(events.size()));
        events.forEach(event -> spoil(event, random));

        Reply reply = vendor.read(events.stream().map(JsonNode::toString).collect(Collectors.joining("\n")));

        assertThat(String.valueOf(reply.error())).doesNotContain("Exception");
    }

    private static void spoil(JsonNode node, Random random) {
        node.forEach(child -> spoil(child, random));
        if (node instanceof ObjectNode object) {
            object.properties().stream()
                    .filter(field -> random.nextInt(25) == 0)
                    .forEach(field -> field.setValue(Json.parse(ODD_VALUES.get(random.nextInt(ODD_VALUES.size())))));
        }
    }

    private static List<byte[]> cut(byte[] body, Random random) {
        int longest = 1 << random.nextInt(8);
        List<byte[]> pieces = new ArrayList<>();
        int from = 0;
        while (from < body.length) {
            int to = Math.min(body.length, from + 1 + random.nextInt(longest));
            pieces.add(Arrays.copyOfRange(body, from, to));
            from = to;
        }
        return pieces;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
