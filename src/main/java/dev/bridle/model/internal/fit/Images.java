package dev.bridle.model.internal.fit;

import dev.bridle.model.ModelRequest;
import dev.bridle.schema.Block;
import dev.bridle.schema.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** A request's images, numbered from the oldest. */
final class Images {

    private Images() {}

    static List<Block.Image> of(ModelRequest request) {
        List<Block.Image> images = new ArrayList<>();
        request.messages().forEach(message -> images.addAll(Block.only(Block.Image.class, message.content())));
        return images;
    }

    /** The request with each image replaced by what is given for its number. */
    static ModelRequest replace(ModelRequest request, IntFunction<Block> replacement) {
        List<Message> messages = new ArrayList<>();
        int number = 0;
        for (Message message : request.messages()) {
            List<Block> content = new ArrayList<>();
            for (Block block : message.content()) {
                content.add(block instanceof Block.Image ? replacement.apply(number++) : block);
            }
            messages.add(new Message(message.role(), content, message.toolCallId(), message.isError()));
        }
        return request.withMessages(messages);
    }

    /** Tells the model, so that it can tell the user or make a smaller copy. */
    static Block leftOut(String why) {
        return Block.text("\n(an image that you cannot see: " + why + ")\n");
    }
}
