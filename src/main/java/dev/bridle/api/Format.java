package dev.bridle.api;

import dev.bridle.schema.Rejected;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The forms of a report. A link cannot set {@code Accept}, so {@code ?format=} chooses too. */
enum Format {
    JSON(MediaType.APPLICATION_JSON),
    MARKDOWN(Format.MARKDOWN_TYPE),
    JUNIT(MediaType.APPLICATION_XML);

    static final String MARKDOWN_TYPE = "text/markdown";

    private final String mediaType;

    Format(String mediaType) {
        this.mediaType = mediaType;
    }

    /** The named one; else the one that {@code accept} starts with; else the first. */
    static Format choose(@Nullable String name, @Nullable String accept, Format... offered) {
        if (name == null) {
            return Arrays.stream(offered)
                    .filter(format -> accept != null && accept.startsWith(format.mediaType))
                    .findFirst()
                    .orElse(offered[0]);
        }
        return Arrays.stream(offered)
                .filter(format -> format.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> Rejected.badInput(
                        "format must be one of " + Arrays.toString(offered).toLowerCase(Locale.ROOT)));
    }

    Response.ResponseBuilder answer(String body) {
        return Response.ok(body, mediaType + ";charset=UTF-8");
    }
}
