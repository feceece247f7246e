id: provider-failure
alertName: model_provider_failing
severity: P0
summary: Calls to a model fail.
firstChecks:
  - question: Which models were configured?
    fact: modelChain
  - question: Which attempts failed, and how?
    fact: modelErrors
  - question: Which model was asked last?
    fact: model
  - question: How did the run end?
    fact: stopReason
    how: ["bridle report {{runId}}"]
mitigation:
  - action: Put a model of another provider first in the chain.
    how: ["bridle.models.default=PROVIDER/MODEL,{{modelChain}}"]
  - action: For MODEL_AUTH_FAILED, which stops the chain, replace the key.
    how: [bridle.providers.PROVIDER.api-key=KEY]
  - action: For MODEL_TIMEOUT or MODEL_OVERLOADED, move on to the next model sooner.
    how: [bridle.retry.max-retries=0, bridle.timeouts.model-idle=30s]
  - action: For MODEL_RATE_LIMITED, let each user run less at once.
    how: [bridle.limits.user-runs=2]
rootCauseFields: [providerIncident, whyFallbackDidNotCover, runsLost, fix]
regressionCaseTemplate:
  category: workflow
  expected:
    stopReason: final_answer
  probes:
    tracePhases: [model_response, final_answer]
