# promtool test rules deploy/prometheus/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: the first eval run after a start is counted, and the alert ends an hour later
    interval: 1m
    input_series:
      - {series: 'bridle_eval_cases_total{category="rag",outcome="pass"}', values: _x10 6x90}
      - {series: 'bridle_eval_cases_total{category="rag",outcome="fail"}', values: _x10 2x90}
      - {series: 'bridle_eval_cases_total{category="tool",outcome="fail"}', values: 0+1x100}
    alert_rule_test:
      - {eval_time: 5m, alertname: groundedness_eval_drop}
      - eval_time: 12m
        alertname: groundedness_eval_drop
        exp_alerts:
          - exp_labels: {severity: P1, runbook: rag-grounding-regression}
            exp_annotations: {summary: 25% of the last hour's rag eval cases failed.}
      - {eval_time: 80m, alertname: groundedness_eval_drop}

  - name: errors count against a model, and cancellations do not
    interval: 1m
    input_series:
      - {series: 'bridle_model_calls_total{model="a/x",outcome="ok"}', values: 0+5x20}
      - {series: 'bridle_model_calls_total{model="a/x",outcome="MODEL_TIMEOUT"}', values: 0+5x20}
      - {series: 'bridle_model_calls_total{model="b/y",outcome="cancelled"}', values: 0+5x20}
    alert_rule_test:
      - {eval_time: 3m, alertname: model_provider_failing}
      - eval_time: 15m
        alertname: model_provider_failing
        exp_alerts:
          - exp_labels: {severity: P0, runbook: provider-failure, model: a/x}
            exp_annotations: {summary: 50% of the calls to a/x fail.}

  - name: a tool that is rarely called raises nothing
    interval: 1m
    input_series:
      - {series: 'bridle_tool_calls_total{tool="bash",outcome="ok"}', values: 0+1x40}
      - {series: 'bridle_tool_calls_total{tool="bash",outcome="error"}', values: 0+1x40}
      - {series: 'bridle_tool_calls_total{tool="grep",outcome="error"}', values: 0+0.2x40}
    alert_rule_test:
      - eval_time: 30m
        alertname: tool_error_rate_high
        exp_alerts:
          - exp_labels: {severity: P2, runbook: tool-errors, tool: bash}
            exp_annotations: {summary: 50% of the calls to bash end in an error.}

  - name: tokens raise the alert where no price is known
    interval: 1m
    input_series:
      - {series: 'bridle_tokens_total{model="a/x",type="input"}', values: 0+500000x60}
    alert_rule_test:
      - {eval_time: 10m, alertname: model_spend_high}
      - eval_time: 40m
        alertname: model_spend_high
        exp_alerts:
          - exp_labels: {severity: P1, runbook: runaway-cost}
            exp_annotations: {summary: The last hour's cost or tokens passed the budget.}
