package dev.bridle.schema;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.UUID;

/** Names for things: random ones, and ones that follow from content. */
public final class Ids {

    private Ids() {}

    /** Such as {@code run_3f9c…}. */
    public static String random(String prefix) {
        return prefix + "_" + UUID.randomUUID().toString().replace("-", "");
    }

    /** As {@link #random}, but later ones sort after earlier ones. */
    public static String ordered(String prefix) {
        long micros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
        return prefix + "_" + HexFormat.of().toHexDigits(micros).substring(2)
                + hash(random(prefix)).substring(0, 18);
    }

    /** The first 128 bits of the text's SHA-256, in hex: the same on every machine. */
    public static String hash(String text) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return HexFormat.of().formatHex(digest, 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
