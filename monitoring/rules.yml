# Prometheus alerts for Cordon. Every process of a job reports the same database, so each rule takes their maximum.
# If one job watches several queues, add the label that tells them apart to each "by".
groups:
  - name: cordon
    rules:
      # A dying process misses most scrapes, so one sample is enough, and there is no "for" to be started again.
      - alert: CordonCrashLoop
        expr: max by (job) (max_over_time(cordon_findings{type="crash_loop", severity="trouble"}[10m])) > 0
        labels:
          severity: critical
        annotations:
          summary: Workers keep dying, and the crash loop is not contained.
          description: Look in the view cordon.deaths for a task that the deaths share.

      - alert: CordonWorkStalled
        expr: max by (job, queue) (cordon_findings{type=~"stalled|unhandled", severity="trouble"}) > 0
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: Queue {{ $labels.queue }} has due work that is not getting done.
          description: Either no live worker handles it, or nothing succeeds and no long run explains that.

      # Tasks that fail at once wait for their retries, and so are never due for long enough to count as stalled.
      - alert: CordonOnlyFailures
        expr: |
          sum by (job, queue, kind) (increase(cordon_runs_seconds_count{outcome=~"failed|failed_for_good|timed_out"}[15m])) >= 10
          unless min by (job, queue, kind) (cordon_last_success_age_seconds) < 900
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Kind {{ $labels.kind }} in queue {{ $labels.queue }} keeps failing, with no success for 15 minutes.
          description: Look at the last errors of its tasks.

      - alert: CordonKindHeld
        expr: max by (job, kind) (max_over_time(cordon_findings{type="kind_held"}[5m])) > 0
        labels:
          severity: critical
        annotations:
          summary: Kind {{ $labels.kind }} kills its workers, and is held.
          description: Deploy a fix, then release the kind.

      - alert: CordonQuarantine
        expr: max by (job, queue, kind) (max_over_time(cordon_tasks{state="quarantined"}[5m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Kind {{ $labels.kind }} in queue {{ $labels.queue }} has {{ $value }} in quarantine.
          description: A task's history says why. Fix the cause, then release the task, or cancel it.

      - alert: CordonKeyBlocked
        expr: max by (job, queue, kind) (max_over_time(cordon_blocked_keys[5m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Kind {{ $labels.kind }} in queue {{ $labels.queue }} has {{ $value }} of its keys blocked.
          description: Retry or release the failed or quarantined task at the head of each, or cancel or delete it.

      # Tasks that wait for a rate, or behind the head of their key, are not runnable: no worker would help them.
      - alert: CordonBacklog
        expr: |
          max by (job, queue, kind) (cordon_oldest_runnable_seconds) > 900
          unless max by (job, queue, kind) (cordon_paused) == 1
          unless on (job, kind) cordon_findings{type="kind_held"} > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Kind {{ $labels.kind }} in queue {{ $labels.queue }} has waited for {{ $value | humanizeDuration }}.
          description: Add workers, raise their concurrency or the kind's limits, or raise this rule's limit if such waits are expected.

      - alert: CordonScheduleOverdue
        expr: max by (job, queue, kind) (cordon_findings{type="schedule_overdue"}) > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: A schedule of kind {{ $labels.kind }} in queue {{ $labels.queue }} is over 5 minutes late.
          description: Only a worker that serves the queue and handles the kind can fire it.

      - alert: CordonWorkerUnwell
        expr: max by (job, type) (cordon_findings{type=~"silent_worker|stuck_run|restart_needed|heap_nearly_full|sandbox_unavailable"}) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A worker cannot do its work ({{ $labels.type }}).
          description: Run `cordon doctor`, which names the worker and says what to do.

      - alert: CordonOldSnapshot
        expr: max by (job) (cordon_oldest_snapshot_seconds) > 3600
        labels:
          severity: warning
        annotations:
          summary: A transaction has held back vacuum for {{ $value | humanizeDuration }}.
          description: The queue's tables grow until it ends. Find it in pg_stat_activity or pg_prepared_xacts.

      - alert: CordonDatabaseUnreadable
        expr: max by (job) (max_over_time(cordon_overview_up[3m])) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No process can read the queue's database, so the other alerts are blind.
          description: The processes log why.

      # The first line names a job that has gone, even while others report. The second covers there being none at all.
      - alert: CordonMetricsAbsent
        expr: |
          (count by (job) (last_over_time(cordon_overview_up[6h])) unless count by (job) (last_over_time(cordon_overview_up[5m])))
          or absent_over_time(cordon_overview_up[6h])
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Cordon's metrics are absent, so the other alerts are blind.
          description: Its processes are down, or die before they can be scraped.
