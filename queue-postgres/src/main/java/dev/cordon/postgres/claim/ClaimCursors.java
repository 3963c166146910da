package dev.cordon.postgres.claim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tracks where one worker resumes reading the table {@code ready}, so that a claim does not scan the index entries of
 * every task claimed before. While any old snapshot is open, the server cannot remove those, and claims without cursors
 * become very slow.
 *
 * <p>Tasks are ordered by rank (their negated priority), then by the transaction that inserted them, then by id. There
 * is one cursor for each rank that has been seen, and it also covers the unseen ranks up to the next. A cursor moves
 * only to the first task that is <em>visible</em> to a claim, locked or not, so it never passes a task that another
 * claim locks and leaves. Invisible tasks belong to transactions that were open in that claim's snapshot. The cursor
 * lists the open transactions that it has passed. The next claim checks them again, and if one has committed tasks, the
 * cursor goes back to them.
 */
final class ClaimCursors {
    /** Lower than every rank, so that its cursor covers the ranks before the first that has been seen. */
    private static final int FRONT = Short.MIN_VALUE - 1;

    private static final int BACK = -Short.MIN_VALUE;

    /** Tasks of further ranks are still found, by reading on from the cursor before them. */
    private static final int MAX_RANKS = 32;

    private final Map<List<String>, NavigableMap<Integer, Cursor>> byQueueAndKind = new HashMap<>();

    private long lastXmax;

    /**
     * How far a cursor that finds no task may move. It passes only transactions that have outlasted a claim, so few
     * need a recheck.
     */
    private long idleXid;

    /** A task's position in the order of its queue and kind. */
    record Position(int rank, long xid, long id) {}

    /** A database snapshot: every transaction before {@code xmax} had ended, except the open ones. */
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

    /**
     * The tasks of a queue and kind from a position to the end of a rank, and the open transactions before that
     * position.
     */
    record Cursor(String queue, String kind, Position from, int lastRank, List<Long> recheck) {}

    /** The cursors that together cover the given kinds in the given queues. */
    List<Cursor> covering(List<String> queues, List<String> kinds) {
        List<Cursor> cursors = new ArrayList<>();
        for (String queue : queues) {
            kinds.forEach(kind -> cursors.addAll(cursorsOf(queue, kind).values()));
        }
        return cursors;
    }

    /**
     * Records a claim's snapshot. Returns false, and resets the cursors, if it is older than the last, as after a
     * failover.
     */
    boolean acceptSnapshot(Snapshot snapshot) {
        boolean onwards = snapshot.xmax() >= lastXmax;
        if (!onwards) {
            reset();
        }
        idleXid = Math.max(snapshot.xmin(), lastXmax);
        lastXmax = snapshot.xmax();
        return onwards;
    }

    /** Moves a cursor, given the first task that a claim saw from it, or null if it saw none. */
    void advance(Cursor cursor, @Nullable Position head, Snapshot snapshot) {
        Position from = cursor.from();
        int lastRank = cursor.lastRank();
        NavigableMap<Integer, Cursor> byRank = cursorsOf(cursor.queue(), cursor.kind());
        if (head != null && head.rank() == from.rank()) {
            // A database restored on another server has transaction ids that have yet to be given out there.
            from = head.xid() < snapshot.xmax() ? head : new Position(from.rank(), snapshot.xmax(), 0);
        } else if (idleXid > from.xid()) {
            from = new Position(from.rank(), idleXid, 0);
        }
        if (head != null && head.rank() != from.rank() && byRank.size() < MAX_RANKS) {
            byRank.put(head.rank(), start(cursor.queue(), cursor.kind(), head.rank(), lastRank));
            lastRank = head.rank() - 1;
        }
        long passed = from.xid();
        List<Long> recheck =
                snapshot.open().stream().filter(xid -> xid < passed).toList();
        byRank.put(from.rank(), new Cursor(cursor.queue(), cursor.kind(), from, lastRank, recheck));
    }

    /** Moves every cursor back to the start. */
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
