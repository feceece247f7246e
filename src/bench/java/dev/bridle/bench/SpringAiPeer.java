package dev.bridle.bench;

import java.util.function.Consumer;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;

/** A streaming chat client with one tool. */
final class SpringAiPeer implements Peer {
    private final ChatClient client;

    SpringAiPeer(String providerUrl, FileTool tool) {
        OpenAiChatOptions options = OpenAiChatOptions.builder()
                .baseUrl(providerUrl)
                .apiKey("none")
                .model("m")
                .build();
        client = ChatClient.builder(OpenAiChatModel.builder().options(options).build())
                .defaultTools(tool)
                .build();
    }

    @Override
    public void answer(String prompt, Consumer<String> onText, Runnable onEnd, Consumer<Throwable> onFailure) {
        client.prompt().user(prompt).stream().content().subscribe(onText, onFailure, onEnd);
    }
}
