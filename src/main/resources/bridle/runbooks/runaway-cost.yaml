id: runaway-cost
alertName: model_spend_high
severity: P1
summary: Runs use far more tokens or money than usual.
firstChecks:
  - question: How many tokens did the run use?
    fact: tokens
  - question: What did it cost?
    fact: cost
  - question: How many turns did it take?
    fact: turns
  - question: Did a dearer model answer?
    fact: model
  - question: Has a part of the context grown?
    fact: contextParts
  - question: Is the agent going round in circles?
    fact: findings
mitigation:
  - action: Cancel the runs that are still going.
    how: ["GET /v1/runs?live=true", "POST /v1/runs/{{runId}}/cancel"]
  - action: Bound each run.
    how: [bridle.limits.max-turns=15, bridle.limits.run-tokens=200000, bridle.limits.run-cost=1]
  - action: Bound each user's day.
    how: [bridle.limits.user-daily-tokens=2000000, bridle.limits.user-daily-cost=10]
  - action: Move the agent to a cheaper model.
    how: ["bridle.agents.{{agent}}.model=PROVIDER/MODEL"]
rootCauseFields: [whatRepeatedOrGrew, whyNoLimitStoppedIt, amountSpent, fix]
regressionCaseTemplate:
  category: workflow
  expected:
    stopReason: final_answer
  probes:
    maxTurns: 15
    maxTokens: 200000
