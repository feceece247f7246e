# Each alert has a runbook, which its "runbook" label names. See docs/runbooks.md.
groups:
  - name: bridle
    rules:
      # A series is born at its first count, which increase() misses. For evals that is often the whole run.
      - record: outcome:bridle_rag_cases:increase1h
        expr: |
          sum by (outcome) (
            (bridle_eval_cases_total{category="rag"} unless bridle_eval_cases_total offset 1h)
            or increase(bridle_eval_cases_total{category="rag"}[1h])
          )

      - alert: groundedness_eval_drop
        expr: |
          sum(outcome:bridle_rag_cases:increase1h{outcome="fail"}) / sum(outcome:bridle_rag_cases:increase1h) > 0.1
        labels:
          severity: P1
          runbook: rag-grounding-regression
        annotations:
          summary: '{{ $value | humanizePercentage }} of the last hour''s rag eval cases failed.'

      - alert: model_provider_failing
        expr: |
          sum by (model) (increase(bridle_model_calls_total{outcome!~"ok|cancelled"}[5m]))
            / sum by (model) (increase(bridle_model_calls_total[5m])) > 0.25
          and sum by (model) (increase(bridle_model_calls_total[5m])) >= 5
        for: 5m
        labels:
          severity: P0
          runbook: provider-failure
        annotations:
          summary: '{{ $value | humanizePercentage }} of the calls to {{ $labels.model }} fail.'

      - alert: tool_error_rate_high
        expr: |
          sum by (tool) (increase(bridle_tool_calls_total{outcome="error"}[15m]))
            / sum by (tool) (increase(bridle_tool_calls_total[15m])) > 0.3
          and sum by (tool) (increase(bridle_tool_calls_total[15m])) >= 10
        for: 10m
        labels:
          severity: P2
          runbook: tool-errors
        annotations:
          summary: '{{ $value | humanizePercentage }} of the calls to {{ $labels.tool }} end in an error.'

      # Set both thresholds to your budget. Tokens cover the models that have no price.
      - alert: model_spend_high
        expr: sum(increase(bridle_cost_total[1h])) > 20 or sum(increase(bridle_tokens_total[1h])) > 10e6
        for: 5m
        labels:
          severity: P1
          runbook: runaway-cost
        annotations:
          summary: The last hour's cost or tokens passed the budget.
