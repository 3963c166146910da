package dev.cordon.postgres.claim;

import dev.cordon.spi.claim.Backlog;
import dev.cordon.spi.flow.Flows;

/**
 * Where a worker resumes reading one range of the table {@code ready}: the tasks of a queue and kind that have one flow key, or
 * that have none and one priority. No task that the worker has seen in the range is before the position.
 */
final class Cursor {
    final Backlog backlog;
    final long digest;
    final long flow;
    Position position;
    /** The part of the last claim's tasks that came from here. */
    double share;

    /** A task's place in its range. Its rank is its negated priority, and its xid is 0 if it has a flow key. */
    record Position(int rank, long xid, long id) implements Comparable<Position> {
        @Override
        public int compareTo(Position other) {
            if (rank != other.rank) {
                return Integer.compare(rank, other.rank);
            }
            return xid != other.xid ? Long.compare(xid, other.xid) : Long.compare(id, other.id);
        }
    }

    Cursor(Backlog backlog, long digest, long flow, Position position) {
        this.backlog = backlog;
        this.digest = digest;
        this.flow = flow;
        this.position = position;
    }

    /** From the queue, kind, digest, flow, rank, xid and id of a task. */
    static Cursor parse(String[] row) {
        return new Cursor(
                new Backlog(row[0], row[1]),
                Long.parseLong(row[2]),
                Long.parseLong(row[3]),
                new Position(Integer.parseInt(row[4]), Long.parseLong(row[5]), Long.parseLong(row[6])));
    }

    boolean hasKey() {
        return flow != Flows.NO_KEY;
    }

    /** Moves back to another cursor of the same range, if that is earlier. */
    Cursor moveBackTo(Cursor other) {
        position = other.position.compareTo(position) < 0 ? other.position : position;
        return this;
    }
}
