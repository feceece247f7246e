id: rag-grounding-regression
alertName: groundedness_eval_drop
severity: P1
summary: Answers have stopped resting on the notes.
firstChecks:
  - question: Did the prompt change?
    fact: promptVersion
    how: ["bridle prompts diff {{good.promptVersion}} {{promptVersion}}"]
  - question: Did the retriever or the notes change?
    fact: retrieverVersion
    how: [bridle notes versions]
  - question: Were the right passages chosen?
    fact: passages
  - question: Does the answer cite them?
    fact: citations
mitigation:
  - action: Roll the retriever back to the last good version.
    how: ["bridle.notes.version={{good.retrieverVersion}}"]
  - action: Send fewer sessions to the new prompt. The weight is its percentage, and 0 takes it out of use.
    how: ["bridle.agents.{{agent}}.candidate.weight=0"]
  - action: Refuse to answer when no passage is found.
    how: ["bridle.agents.{{agent}}.require-sources=true"]
rootCauseFields: [whatChanged, missingSource, whyEvalsMissedIt, fix]
regressionCaseTemplate:
  category: rag
  expected:
    requiredToolCalls: [search_notes]
    requiredSources: "{{good.sources}}"
    requiredCitations: "{{good.citations}}"
    stopReason: final_answer
  probes:
    tracePhases: [retrieve, final_answer]
