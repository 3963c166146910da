package dev.cordon.postgres.claim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where one worker resumes reading the table {@code ready}, so that a claim does not walk the index entries of every task
 * claimed before. While any old snapshot is open those cannot be cleaned up, and a queue without cursors crawls.
 *
 * <p>Tasks stand in line by rank (their negated priority), then by the transaction that inserted them, then by id. There
 * is one cursor for each rank that has been met, and it also covers the unknown ranks up to the next. A cursor moves only
 * to the first task that a claim can <em>see</em>, locked or not, so a task that another claim locks and leaves is never
 * passed. What it cannot see belongs to transactions that were open in that claim's snapshot. Those behind the cursor are
 * <em>owed</em> a look, and if one has committed tasks the cursor goes back to them.
 */
final class ClaimCursors {
    /** Below every rank, so that its cursor covers those ahead of the first that has been met. */
    private static final int FRONT = Short.MIN_VALUE - 1;

    private static final int BACK = -Short.MIN_VALUE;

    /** Tasks of further ranks are still found, by reading on from the cursor before them. */
    private static final int MAX_RANKS = 32;

    private final Map<List<String>, NavigableMap<Integer, Cursor>> byQueueAndKind = new HashMap<>();

    private long lastXmax;

    /** Where an empty line's cursor may go. It passes only transactions that have outlasted a claim, so few are owed. */
    private long idleXid;

    /** Where a task stands in its queue and kind. */
    record Position(int rank, long xid, long id) {}

    /** A database snapshot: every transaction before {@code xmax} had ended, but for the open ones. */
    record Snapshot(long xmin, long xmax, List<Long> open) {
        /** From the form {@code xmin:xmax:open,open}. */
        static Snapshot parse(String text) {
            String[] parts = text.split("[:,]", -1);
            List<Long> open = new ArrayList<>();
            for (int i = 2; i < parts.length && !parts[i].isEmpty(); i++) {
                open.add(Long.parseLong(parts[i]));
            }
            return new Snapshot(Long.parseLong(parts[0]), Long.parseLong(parts[1]), open);
        }
    }

    /** The part of a line from a position to the end of a rank, and the transactions behind it that are owed a look. */
    record Cursor(String queue, String kind, Position from, int lastRank, List<Long> owed) {}

    /** The cursors that together cover the given kinds in the given queues. */
    List<Cursor> covering(List<String> queues, List<String> kinds) {
        List<Cursor> cursors = new ArrayList<>();
        for (String queue : queues) {
            kinds.forEach(kind -> cursors.addAll(cursorsOf(queue, kind).values()));
        }
        return cursors;
    }

    /** Takes a claim's snapshot. Returns false, and starts afresh, if a failover has taken the server back in time. */
    boolean acceptSnapshot(Snapshot snapshot) {
        boolean onwards = snapshot.xmax() >= lastXmax;
        if (!onwards) {
            reset();
        }
        idleXid = Math.max(snapshot.xmin(), lastXmax);
        lastXmax = snapshot.xmax();
        return onwards;
    }

    /** Takes what a claim saw first from a cursor, or null if it saw nothing. */
    void advance(Cursor cursor, @Nullable Position head, Snapshot snapshot) {
        Position from = cursor.from();
        int lastRank = cursor.lastRank();
        NavigableMap<Integer, Cursor> line = cursorsOf(cursor.queue(), cursor.kind());
        if (head != null && head.rank() == from.rank()) {
            // A database restored on another server holds transaction ids that have yet to be given out there.
            from = head.xid() < snapshot.xmax() ? head : new Position(from.rank(), snapshot.xmax(), 0);
        } else if (idleXid > from.xid()) {
            from = new Position(from.rank(), idleXid, 0);
        }
        if (head != null && head.rank() != from.rank() && line.size() < MAX_RANKS) {
            line.put(head.rank(), start(cursor.queue(), cursor.kind(), head.rank(), lastRank));
            lastRank = head.rank() - 1;
        }
        long passed = from.xid();
        List<Long> owed = snapshot.open().stream().filter(xid -> xid < passed).toList();
        line.put(from.rank(), new Cursor(cursor.queue(), cursor.kind(), from, lastRank, owed));
    }

    /** Has every line read from its start again. */
    void reset() {
        byQueueAndKind.clear();
        lastXmax = 0;
    }

    private NavigableMap<Integer, Cursor> cursorsOf(String queue, String kind) {
        return byQueueAndKind.computeIfAbsent(
                List.of(queue, kind),
                unused -> new TreeMap<>(Map.of(FRONT, start(queue, kind, FRONT, -1), 0, start(queue, kind, 0, BACK))));
    }

    private static Cursor start(String queue, String kind, int rank, int lastRank) {
        return new Cursor(queue, kind, new Position(rank, 0, 0), lastRank, List.of());
    }
}
