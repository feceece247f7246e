package dev.bridle.bench;

import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.TokenStream;
import java.util.function.Consumer;

/** An AI Service with a token stream and one tool, on the default HTTP client. */
final class LangChain4jPeer implements Peer {
    public interface Assistant {
        TokenStream chat(String prompt);
    }

    private final Assistant assistant;

    LangChain4jPeer(String providerUrl, FileTool tool) {
        assistant = AiServices.builder(Assistant.class)
                .streamingChatModel(OpenAiStreamingChatModel.builder()
                        .baseUrl(providerUrl)
                        .apiKey("none")
                        .modelName("m")
                        .build())
                .tools(tool)
                .build();
    }

    @Override
    public void answer(String prompt, Consumer<String> onText, Runnable onEnd, Consumer<Throwable> onFailure) {
        assistant
                .chat(prompt)
                .onPartialResponse(onText)
                .onCompleteResponse(response -> onEnd.run())
                .onError(onFailure)
                .start();
    }
}
