package dev.cordon.postgres.claim;

import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.flow.Flows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The cursors of one queue and kind. A kind may have millions of flows, so it keeps cursors only for a window of them, and reads
 * the next window when their turns come.
 */
final class KindCursors {
    private static final long END = Long.MAX_VALUE;

    private final NavigableMap<Integer, Cursor> byRank = new TreeMap<>();
    private final NavigableMap<Long, Cursor> byFlow = new TreeMap<>();
    private final Backlog backlog;
    private final long digest;
    /** Every flow after {@code windowStart}, up to {@code windowEnd}, has a cursor or no task. */
    private long windowStart = Flows.NO_KEY;

    private long windowEnd = END;

    /** Reads cursors for the next flows that have tasks. */
    interface FlowReader {
        List<Cursor> read(Backlog backlog, long digest, long afterFlow, int limit);
    }

    /**
     * Cursors in the order of their turns.
     *
     * @param all whether there are no others
     */
    record Turns(List<Cursor> cursors, boolean all) {}

    KindCursors(Backlog backlog, long digest) {
        this.backlog = backlog;
        this.digest = digest;
    }

    void add(Cursor cursor, int windowSize) {
        if (!cursor.hasKey()) {
            byRank.merge(cursor.position.rank(), cursor, Cursor::moveBackTo);
        } else if (cursor.flow > windowStart && cursor.flow <= windowEnd) {
            byFlow.merge(cursor.flow, cursor, Cursor::moveBackTo);
            if (byFlow.size() > 2 * windowSize) {
                forgetFlows();
            }
        }
    }

    void remove(Cursor cursor) {
        if (cursor.hasKey()) {
            byFlow.remove(cursor.flow);
        } else {
            byRank.remove(cursor.position.rank());
        }
    }

    /** Empties the window, so that it is read again. */
    void forgetFlows() {
        byFlow.clear();
        windowEnd = windowStart;
    }

    boolean mayHaveFlows() {
        return !byFlow.isEmpty() || !knowsAllFlows();
    }

    /** In the order of their priorities. */
    Collection<Cursor> withoutKeys() {
        return byRank.values();
    }

    /** Returns up to {@code count} cursors, from after a flow. If asked for, the tasks without keys count as the first flow. */
    Turns turnsAfter(long flow, boolean withoutKeys, int count, int windowSize, FlowReader reader) {
        if (windowStart == windowEnd) {
            readWindow(Flows.NO_KEY, windowSize, reader);
        }
        if (!knowsAllFlows() && (flow < windowStart || byFlow.higherKey(flow) == null)) {
            readWindow(flow, windowSize, reader);
        }
        long after = flow;
        if (!knowsAllFlows() && byFlow.isEmpty()) {
            readWindow(Flows.NO_KEY, windowSize, reader);
            after = Flows.KIND;
        }
        List<Cursor> cursors = new ArrayList<>();
        List<Cursor> first = byRank.values().stream().limit(withoutKeys ? 1 : 0).toList();
        List<Collection<Cursor>> parts;
        if (after == Flows.KIND) {
            parts = List.of(first, byFlow.values());
        } else if (knowsAllFlows()) {
            parts = List.of(
                    byFlow.tailMap(after, false).values(),
                    first,
                    byFlow.headMap(after, true).values());
        } else {
            parts = List.of(byFlow.tailMap(after, false).values());
        }
        for (Collection<Cursor> part : parts) {
            for (Cursor cursor : part) {
                if (cursors.size() == count) {
                    return new Turns(cursors, false);
                }
                cursors.add(cursor);
            }
        }
        return new Turns(cursors, knowsAllFlows());
    }

    private boolean knowsAllFlows() {
        return windowStart == Flows.NO_KEY && windowEnd == END;
    }

    private void readWindow(long after, int size, FlowReader reader) {
        List<Cursor> cursors = reader.read(backlog, digest, after, size);
        byFlow.clear();
        cursors.forEach(cursor -> byFlow.put(cursor.flow, cursor));
        windowStart = after;
        windowEnd = cursors.size() < size ? END : byFlow.lastKey();
    }
}
