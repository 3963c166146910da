# Run with: promtool test rules monitoring/rules.test.yml
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: an idle queue raises nothing, even after a contained crash loop
    interval: 1m
    input_series:
      - series: 'cordon_overview_up{job="app"}'
        values: 1x60
      - series: 'cordon_recent_deaths{job="app"}'
        values: 3x60
      - series: 'cordon_findings{job="app", type="crash_loop", severity="notice"}'
        values: 1x60
      - series: 'cordon_tasks{job="app", queue="q", kind="k", state="quarantined"}'
        values: 0x60
      - series: 'cordon_oldest_runnable_seconds{job="app", queue="q", kind="k"}'
        values: 0x60
      - series: 'cordon_last_success_age_seconds{job="app", queue="q", kind="k"}'
        values: 0+60x60
    promql_expr_test:
      - eval_time: 60m
        expr: ALERTS
        exp_samples: []

  - name: a crash loop fires once, from a single scrape, and outlasts the missed ones
    interval: 1m
    input_series:
      - series: 'cordon_findings{job="app", type="crash_loop", severity="trouble", instance="a"}'
        values: _ _ 1 stale
      - series: 'cordon_findings{job="app", type="crash_loop", severity="trouble", instance="b"}'
        values: _ _ _ 1 stale
    promql_expr_test:
      - eval_time: 1m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonCrashLoop", alertstate="firing"})
        exp_samples: []
      - eval_time: 2m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonCrashLoop", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", severity="critical"}', value: 1}
      - eval_time: 9m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonCrashLoop", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", severity="critical"}', value: 1}
      - eval_time: 15m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonCrashLoop", alertstate="firing"})
        exp_samples: []

  - name: stalled and unhandled work fire, but neither a blip nor a notice does
    interval: 1m
    input_series:
      - series: 'cordon_findings{job="app", queue="a", type="stalled", severity="trouble"}'
        values: 1x9
      - series: 'cordon_findings{job="app", queue="b", type="unhandled", severity="trouble"}'
        values: 1x9
      - series: 'cordon_findings{job="app", queue="c", type="unhandled", severity="notice"}'
        values: 1x9
      - series: 'cordon_findings{job="app", queue="d", type="stalled", severity="trouble"}'
        values: 1 1 stale
    promql_expr_test:
      - eval_time: 2m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonWorkStalled", alertstate="firing"})
        exp_samples: []
      - eval_time: 3m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonWorkStalled", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", queue="a", severity="critical"}', value: 1}
          - {labels: '{job="app", queue="b", severity="critical"}', value: 1}

  - name: failures fire only where nothing succeeds beside them
    interval: 1m
    input_series:
      - series: 'cordon_runs_seconds_count{job="app", queue="q", kind="k", outcome="failed"}'
        values: 0+5x20
      - series: 'cordon_runs_seconds_count{job="app", queue="q", kind="mixed", outcome="failed"}'
        values: 0+5x20
      - series: 'cordon_last_success_age_seconds{job="app", queue="q", kind="mixed"}'
        values: 30x20
    promql_expr_test:
      - eval_time: 10m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonOnlyFailures", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", queue="q", kind="k", severity="warning"}', value: 1}

  - name: a held kind fires
    interval: 1m
    input_series:
      - series: 'cordon_findings{job="app", kind="k", type="kind_held"}'
        values: _ 1
    promql_expr_test:
      - eval_time: 0m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonKindHeld", alertstate="firing"})
        exp_samples: []
      - eval_time: 1m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonKindHeld", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", kind="k", severity="critical"}', value: 1}

  - name: a quarantine fires until it is released
    interval: 1m
    input_series:
      - series: 'cordon_tasks{job="app", queue="q", kind="k", state="quarantined"}'
        values: 0 1 0x9
      - series: 'cordon_tasks{job="app", queue="q", kind="k", state="ready"}'
        values: 7x11
    promql_expr_test:
      - eval_time: 0m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonQuarantine", alertstate="firing"})
        exp_samples: []
      - eval_time: 1m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonQuarantine", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", queue="q", kind="k", severity="warning"}', value: 1}
      - eval_time: 8m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonQuarantine", alertstate="firing"})
        exp_samples: []

  - name: a blocked key fires as that, and not as a backlog
    interval: 1m
    input_series:
      - series: 'cordon_overview_up{job="app"}'
        values: 1x30
      - series: 'cordon_blocked_keys{job="app", queue="q", kind="k"}'
        values: 0 1x29
      - series: 'cordon_oldest_due_seconds{job="app", queue="q", kind="k"}'
        values: 0+60x30
      - series: 'cordon_oldest_runnable_seconds{job="app", queue="q", kind="k"}'
        values: 0x30
    promql_expr_test:
      - eval_time: 0m
        expr: ALERTS
        exp_samples: []
      - eval_time: 30m
        expr: count by (alertname, kind) (ALERTS)
        exp_samples:
          - {labels: '{alertname="CordonKeyBlocked", kind="k"}', value: 1}

  - name: a backlog fires unless it is paused or held
    interval: 1m
    input_series:
      - series: 'cordon_oldest_runnable_seconds{job="app", queue="q", kind="k"}'
        values: 0+60x30
      - series: 'cordon_paused{job="app", queue="q", kind="k"}'
        values: 0x30
      - series: 'cordon_oldest_runnable_seconds{job="app", queue="paused", kind="k"}'
        values: 0+60x30
      - series: 'cordon_paused{job="app", queue="paused", kind="k"}'
        values: 1x30
      - series: 'cordon_oldest_runnable_seconds{job="app", queue="q", kind="held"}'
        values: 0+60x30
      - series: 'cordon_findings{job="app", queue="(all)", kind="held", type="kind_held"}'
        values: 1x30
    promql_expr_test:
      - eval_time: 20m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonBacklog", alertstate="firing"})
        exp_samples: []
      - eval_time: 21m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonBacklog", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", queue="q", kind="k", severity="warning"}', value: 1}

  - name: an overdue schedule fires
    interval: 1m
    input_series:
      - series: 'cordon_findings{job="app", queue="q", kind="k", type="schedule_overdue"}'
        values: 1x5
    promql_expr_test:
      - eval_time: 1m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonScheduleOverdue", alertstate="firing"})
        exp_samples: []
      - eval_time: 2m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonScheduleOverdue", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", queue="q", kind="k", severity="warning"}', value: 1}

  - name: a stuck run fires
    interval: 1m
    input_series:
      - series: 'cordon_findings{job="app", type="stuck_run"}'
        values: 1x6
    promql_expr_test:
      - eval_time: 4m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonWorkerUnwell", alertstate="firing"})
        exp_samples: []
      - eval_time: 5m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonWorkerUnwell", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", type="stuck_run", severity="warning"}', value: 1}

  - name: a heap that stays nearly full fires
    interval: 1m
    input_series:
      - series: 'cordon_findings{job="app", type="heap_nearly_full"}'
        values: 1x6
    promql_expr_test:
      - eval_time: 4m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonWorkerUnwell", alertstate="firing"})
        exp_samples: []
      - eval_time: 5m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonWorkerUnwell", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", type="heap_nearly_full", severity="warning"}', value: 1}

  - name: an old snapshot fires
    interval: 1m
    input_series:
      - series: 'cordon_oldest_snapshot_seconds{job="app"}'
        values: 3600+60x2
    promql_expr_test:
      - eval_time: 0m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonOldSnapshot", alertstate="firing"})
        exp_samples: []
      - eval_time: 1m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonOldSnapshot", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", severity="warning"}', value: 1}

  - name: the database is unreadable only when no process can read it
    interval: 1m
    input_series:
      - series: 'cordon_overview_up{job="app", instance="a"}'
        values: 0x20
      - series: 'cordon_overview_up{job="app", instance="b"}'
        values: 1x9 0x10
    promql_expr_test:
      - eval_time: 9m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonDatabaseUnreadable", alertstate="firing"})
        exp_samples: []
      - eval_time: 16m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonDatabaseUnreadable", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", severity="critical"}', value: 1}

  - name: a job that stops reporting is missed while another goes on
    interval: 1m
    input_series:
      - series: 'cordon_overview_up{job="app"}'
        values: 1 1 stale
      - series: 'cordon_overview_up{job="other"}'
        values: 1x20
    promql_expr_test:
      - eval_time: 5m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonMetricsAbsent", alertstate="firing"})
        exp_samples: []
      - eval_time: 10m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonMetricsAbsent", alertstate="firing"})
        exp_samples:
          - {labels: '{job="app", severity="critical"}', value: 1}

  - name: metrics that never arrive are missed
    interval: 1m
    input_series: []
    promql_expr_test:
      - eval_time: 2m
        expr: count without (alertname, alertstate) (ALERTS{alertname="CordonMetricsAbsent", alertstate="firing"})
        exp_samples:
          - {labels: '{severity="critical"}', value: 1}
