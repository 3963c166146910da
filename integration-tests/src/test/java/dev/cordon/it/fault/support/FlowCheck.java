package dev.cordon.it.fault.support;

import java.util.List;
import java.util.stream.Stream;

/** The checks that {@code FlowDrill} must pass. Each check is a query for its violations. */
public enum FlowCheck {
    MAX_RUNNING(limitViolations("capped", "kind", FlowPayload.MAX_RUNNING)),
    MAX_RUNNING_PER_KEY(limitViolations("capped-per-key", "key", FlowPayload.MAX_RUNNING_PER_KEY)),
    RATE(rateViolations("paced", "kind", FlowPayload.RATE)),
    RATE_PER_KEY(rateViolations("paced-per-key", "key", FlowPayload.RATE_PER_KEY)),

    /** No run of a key began beside another, or after a run of a later task. */
    IN_ORDER(limitViolations("ordered", "key", 1) + """
            UNION ALL SELECT to_jsonb(late) FROM (
                SELECT *, lag(task_id) OVER (PARTITION BY key ORDER BY place) AS previous
                FROM ledger.permit WHERE kind = 'ordered' AND change = 1) late
            WHERE previous > task_id
            """),

    /** Each batch has one follow-up, enqueued after its last task ended, and counts that agree with its tasks. */
    ONE_FOLLOW_UP("""
            SELECT to_jsonb(b) || to_jsonb(members) || to_jsonb(follow_ups) FROM cordon.batches b,
            LATERAL (SELECT count(*) AS tasks, count(*) FILTER (WHERE state = 'succeeded') AS done, max(ended_at) AS last_end
                     FROM cordon.tasks WHERE batch = b.name) members,
            LATERAL (SELECT count(*) AS follow_ups, min(created_at) AS first_follow_up
                     FROM cordon.tasks WHERE kind = 'follow-up' AND flow_key = b.name) follow_ups
            WHERE follow_ups <> 1 OR first_follow_up < last_end OR done <> tasks OR succeeded <> tasks OR total <> tasks
            """);

    /** Every run's beginning and end, in order. An end has its place before it commits, so before its permit is used again. */
    public static final String LEDGER = """
            CREATE TABLE ledger.permit (
                place    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                task_id  bigint,
                kind     text,
                key      text,
                change   integer,
                earliest timestamptz DEFAULT now(),
                latest   timestamptz DEFAULT clock_timestamp()
            );
            CREATE FUNCTION ledger.count_permit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO ledger.permit (task_id, kind, key, change)
                SELECT id, kind, flow_key, CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END
                FROM cordon.task WHERE id = coalesce(NEW.task_id, OLD.task_id) AND flow_key IS NOT NULL;
                RETURN NULL;
            END $$;
            CREATE TRIGGER permit AFTER INSERT OR DELETE ON cordon.running FOR EACH ROW EXECUTE FUNCTION ledger.count_permit();
            """;

    private final String query;

    FlowCheck(String query) {
        this.query = query;
    }

    public List<String> violations(DrillLedger ledger) {
        return rows(ledger, query);
    }

    /** A limit was reached if a limit of one less would have been passed. */
    public static List<String> limitsNeverReached(DrillLedger ledger) {
        return Stream.of(
                        limitViolations("capped", "kind", FlowPayload.MAX_RUNNING - 1),
                        limitViolations("capped-per-key", "key", FlowPayload.MAX_RUNNING_PER_KEY - 1),
                        rateViolations("paced", "kind", FlowPayload.RATE - 1),
                        rateViolations("paced-per-key", "key", FlowPayload.RATE_PER_KEY - 1))
                .filter(query -> rows(ledger, query).isEmpty())
                .toList();
    }

    private static List<String> rows(DrillLedger ledger, String query) {
        return ledger.jdbi()
                .withHandle(
                        handle -> handle.createQuery(query).mapTo(String.class).list());
    }

    private static String limitViolations(String kind, String per, int limit) {
        return """
                SELECT to_jsonb(run) FROM (
                    SELECT *, sum(change) OVER (PARTITION BY %s ORDER BY place) AS running FROM ledger.permit WHERE kind = '%s') run
                WHERE running > %s
                """.formatted(per, kind, limit);
    }

    /** A claim takes a while, so it counts as a violation only if one too many lie wholly within a second. */
    private static String rateViolations(String kind, String per, int limit) {
        return """
                SELECT to_jsonb(run) FROM (
                    SELECT *, latest - lag(earliest, %s) OVER (PARTITION BY %s ORDER BY place) AS span
                    FROM ledger.permit WHERE kind = '%s' AND change = 1) run
                WHERE span < interval '1 second'
                """.formatted(limit, per, kind);
    }
}
