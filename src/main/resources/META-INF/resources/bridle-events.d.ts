// The types of what a session sends, for editors and for tsc.

export type Failure = { code: string; message: string };
export type Usage = { inputTokens?: number; outputTokens?: number; totalTokens?: number; cachedInputTokens?: number };
export type ImageBlock = { type: "image"; mediaType: string; data: string };
export type Attachment = { name: string; mediaType: string; data: string };
export type CallBlock = { type: "tool_call"; id: string; name: string; input?: unknown; rawInput?: string };
export type Block = { type: "text"; text: string } | { type: "reasoning"; text: string } | ImageBlock | CallBlock;
export type RunStop = "final_answer" | "max_turns" | "budget" | "length" | "refusal" | "cancelled" | "error";

export type SessionOptions = {
  instructions?: string;
  metadata?: Record<string, string>;
  tools?: { name: string; description?: string; inputSchema: object }[];
  outputSchema?: object;
  sampling?: object;
  context?: string;
};

type Message = { id: string; text: string; blocks?: ImageBlock[]; files?: Attachment[] };
type Call = { callId: string; name: string };
type Spend = { usage?: Usage; cost?: number };

type StoredFields = {
  session_configured: { options: SessionOptions };
  messages_added: { messages: { role: "user" | "assistant" | "tool"; content: Block[]; toolCallId?: string }[] };
  prompt_queued: Message & { outputSchema?: object };
  delegated: { parentSessionId: string; parentRunId: string; callId: string };
  retry_queued: { id: string };
  compact_queued: { id: string };
  steer_queued: Message;
  withdrawn: { ids: string[] };
  cancel_requested: { by?: string };
  run_start: {
    traceId: string;
    agent: string;
    fingerprint: Record<string, string>;
    promptVersion?: { id: string; name: string };
    retrieverVersion?: string;
    maxTurns: number;
    metadata?: Record<string, string>;
    outputSchema?: object;
    retryId?: string;
    compactId?: string;
  };
  context_built: {
    parts: { name: string; tokens: number; hash: string }[];
    toolsHash: string;
    toolsTokens: number;
    windowTokens: number;
    newPrefix?: boolean;
    smallModel?: boolean;
  };
  user_message: Message;
  notice: { topic: string; text: string; paths?: string[] };
  model_retry: { model: string; error: Failure };
  assistant_message: Spend & {
    content: Block[];
    stopReason: string;
    model: string;
    error?: Failure;
    contextTokens?: number;
    firstChunkMillis?: number;
  };
  permission_decision: Call & {
    diff?: string;
    input: unknown;
    decision: "allow" | "deny" | "ask";
    reason: string;
    by?: string;
    grants?: string[];
    expiresAt?: string;
  };
  tool_start: Call & { input: unknown };
  tool_waiting: Call & {
    input: unknown;
    kind: "client" | "agent";
    sessionId?: string;
    expiresAt?: string;
    state?: string;
  };
  tool_answered: { callId: string; content: string; isError: boolean };
  tool_result: Call &
    Spend & {
      content: string;
      blocks?: ImageBlock[];
      isError: boolean;
      fullChars?: number;
      passages?: { id: string; source: string }[];
    };
  compaction: Spend & { tokensBefore: number; tokensAfter: number; summary: string; throughSeq: number };
  run_end: Spend & {
    stopReason: RunStop;
    text: string;
    error?: Failure;
    citations?: string[];
    output?: unknown;
    findings?: string[];
  };
};

/** A stored event: of any type, or of the one named. */
export type Stored<T extends keyof StoredFields = keyof StoredFields> = {
  [K in T]: { type: K; seq: number; time: string; runId?: string } & StoredFields[K];
}[T];

export type Live =
  | { type: "ready"; seq: number }
  | { type: "text_delta"; text: string; index: number }
  | { type: "reasoning_delta"; text: string; index: number }
  | { type: "tool_call_start"; id: string; name: string }
  | { type: "tool_call_delta"; id: string; partialInput: string }
  | { type: "tool_call_done"; id: string; input?: unknown }
  | { type: "tool_output"; callId: string; text: string }
  | ({ type: "error" } & Failure);

export type SessionEvent = Stored | Live;
