package dev.cordon.postgres.flow;

import static java.util.stream.Collectors.groupingBy;

import dev.cordon.spi.flow.RateWindow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Reads and writes the starts that count against rates. Only the transaction that has a kind's claim lock writes its
 * rows.
 */
final class RateTable {
    private record FlowGroup(long flow, RateWindow.Group group) {}

    private RateTable() {}

    static Map<Long, RateWindow> read(Handle handle, String kind, Collection<Long> flows) {
        return handle.createQuery("""
                        SELECT flow, count, until FROM cordon.rate, unnest(counts, untils) AS starts (count, until)
                        WHERE kind = :kind AND flow = ANY (:flows::bigint[])
                        """)
                .bind("kind", kind)
                .bindArray("flows", Long.class, flows)
                .mapTo(FlowGroup.class)
                .collect(groupingBy(
                        FlowGroup::flow,
                        Collectors.mapping(
                                FlowGroup::group, Collectors.collectingAndThen(Collectors.toList(), RateWindow::new))));
    }

    static void write(Handle handle, String kind, Map<Long, RateWindow> starts) {
        List<Long> flows = new ArrayList<>();
        List<RateWindow.Group> groups = new ArrayList<>();
        starts.forEach((flow, recent) -> {
            flows.addAll(Collections.nCopies(recent.groups().size(), flow));
            groups.addAll(recent.groups());
        });
        handle.createUpdate("""
                        INSERT INTO cordon.rate (flow, kind, expires_at, counts, untils)
                        SELECT flow, :kind, max(until), array_agg(count ORDER BY until), array_agg(until ORDER BY until)
                        FROM unnest(:flows::bigint[], :counts::integer[], :untils::text[]::timestamptz[]) AS starts (flow, count, until)
                        GROUP BY flow
                        ON CONFLICT (kind, flow) DO UPDATE
                        SET expires_at = excluded.expires_at, counts = excluded.counts, untils = excluded.untils
                        """)
                .bind("kind", kind)
                .bindArray("flows", Long.class, flows)
                .bindArray(
                        "counts",
                        Integer.class,
                        groups.stream().map(RateWindow.Group::count).toList())
                .bindArray(
                        "untils",
                        String.class,
                        groups.stream().map(group -> group.until().toString()).toList())
                .execute();
    }
}
