id: tool-errors
alertName: tool_error_rate_high
severity: P2
summary: Many calls to a tool end in an error.
firstChecks:
  - question: Which calls failed, and with what?
    fact: toolErrors
    how: ["bridle report {{runId}}"]
  - question: Did the tools or their schemas change?
    fact: toolSchemaHash
  - question: Did the permission rules change?
    fact: permissionPolicyVersion
  - question: Did the prompt change?
    fact: promptVersion
    how: ["bridle prompts diff {{good.promptVersion}} {{promptVersion}}"]
mitigation:
  - action: Offer the agent only the tools that work.
    how: ["bridle.agents.{{agent}}.tools=TOOL,TOOL"]
  - action: Where a failing tool does harm, add it to the deny rules.
    how: ["bridle.permissions.deny={{failedTools}}"]
  - action: For timeouts, give calls longer.
    how: [bridle.timeouts.tool=20m]
  - action: If a new prompt misuses the tool, take that prompt out of use.
    how: ["bridle.agents.{{agent}}.candidate.weight=0"]
rootCauseFields: [faultInToolOrInput, whatChanged, fix]
regressionCaseTemplate:
  category: tool
  expected:
    requiredToolCalls: "{{good.tools}}"
    stopReason: final_answer
  probes:
    tracePhases: [tool_result, final_answer]
    maxToolCalls: "{{good.toolCalls}}"
