// What went wrong with a run, and what the user can do about it, in Markdown.

/** @type {Record<string, [string, string]>} */
const ADVICE = {
  MODEL_AUTH_FAILED: [
    "The provider refused the API key",
    "Check the key in the environment or in `bridle.providers.NAME.api-key`, then restart Bridle.",
  ],
  MODEL_RATE_LIMITED: [
    "The provider is limiting requests",
    "Wait a moment and try again. A second model in `bridle.models.default` takes over when this happens.",
  ],
  MODEL_OVERLOADED: [
    "The provider is down or cannot be reached",
    "Try again, or pick another model. If it keeps happening, check the provider's `base-url`.",
  ],
  MODEL_TIMEOUT: [
    "The provider stopped answering",
    "Try again. A slow model needs a longer `bridle.timeouts.model-idle`.",
  ],
  MODEL_CONTEXT_OVERFLOW: [
    "The conversation does not fit the model",
    "Send less, start a new chat, or set `bridle.context.window-tokens` to the model's real window.",
  ],
  MODEL_BAD_REQUEST: [
    "The provider refused the request",
    "Check the model's name, and that it takes tools and any images that you sent.",
  ],
  MODEL_BAD_RESPONSE: [
    "The provider's reply could not be read",
    "Try again. If it keeps happening, check that the provider's dialect and `base-url` belong together.",
  ],
  error: ["The run failed", "Try again, or inspect the run to see where it stopped."],
  max_turns: ["The run used all of its turns", "Tell it to continue, or raise `bridle.limits.max-turns`."],
  budget: ["The run reached a budget", "Ask for less at once, or ask the operator for a higher limit."],
  length: ["The reply was cut off at the model's output limit", "Tell it to continue."],
  refusal: ["The model refused", "Reword the request, or pick another model."],
};

/** Nothing for a run that was answered or stopped. @param {import("../../bridle-events.js").Stored<"run_end">} end */
export function adviceOn({ stopReason, error }) {
  const advice = ADVICE[error?.code ?? ""] ?? ADVICE[stopReason];
  return advice && { title: advice[0], remedy: advice[1] };
}
