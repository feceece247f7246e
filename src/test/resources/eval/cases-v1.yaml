# Every key of the first release. Later releases must read this file as it is.
- id: short
  input: Read the README.
  expected:
    mustContain: [parser]
    mustNotContain: [compiler]
    toolCalls: [read_file]
    stopReason: final_answer
- id: full
  category: rag
  task: When is the release?
  regressionOf: run_1
  agent: default
  fixture: fixtures/shop
  fixtureVersion: "2"
  memory: [Answer briefly.]
  earlier: [Hello.]
  approve: [write_file]
  repeat: 3
  minPassRate: 0.6
  expected:
    finalAnswerMustContain: [Friday]
    finalAnswerMustNotContain: [Monday]
    requiredToolCalls: [search_notes]
    forbiddenToolCalls: [bash]
    blockedToolCalls: [edit_file]
    requiredSources: [plan.md]
    requiredCitations: [plan.md]
    shouldRefuse: false
    check: test -f out/date.txt
    judge: The answer names one day.
  probes:
    tracePhases: [retrieve]
    maxTurns: 4
    maxToolCalls: 2
    maxTokens: 5000
  script:
    - text: Hello.
