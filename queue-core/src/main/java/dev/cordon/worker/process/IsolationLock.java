package dev.cordon.worker.process;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps all workers of a process from claiming while one of them runs a suspect, since they would die with it. */
public final class IsolationLock {
    /** A worker, as the gate sees it. Its methods must not block. */
    public interface Member {
        boolean holdsTasks();

        /** Whether it holds nothing and its last claim found nothing. */
        boolean isIdle();

        void resume();
    }

    private final MonotonicClock ticker;
    private final List<Member> members = new ArrayList<>();
    private @Nullable Member owner;
    private boolean shut;
    private int claimsUnderWay;
    private long turnEndsAt;

    IsolationLock(MonotonicClock ticker) {
        this.ticker = ticker;
        this.turnEndsAt = ticker.nanos();
    }

    public synchronized void add(Member member) {
        members.add(member);
    }

    public synchronized void remove(Member member) {
        members.remove(member);
        release(member, Duration.ZERO);
    }

    /** Lets an ordinary claim through unless the gate is shut. {@link #endClaim} must follow a yes. */
    public synchronized boolean beginClaim() {
        if (!shut) {
            claimsUnderWay++;
        }
        return !shut;
    }

    public synchronized void endClaim() {
        claimsUnderWay--;
    }

    /** Shuts the gate for a member, unless another has it or clean work is having its turn. */
    public synchronized boolean shutFor(Member member) {
        if (owner != null || !(ticker.hasPassed(turnEndsAt) || members.stream().allMatch(Member::isIdle))) {
            return false;
        }
        owner = member;
        shut = true;
        return true;
    }

    public synchronized boolean isDrained() {
        return claimsUnderWay == 0 && members.stream().noneMatch(Member::holdsTasks);
    }

    /** Lets other work join the suspect. Nobody else isolates until the owner releases the gate. */
    public synchronized void open() {
        shut = false;
        members.forEach(Member::resume);
    }

    /** Opens the gate if the member has it, and gives clean work a turn of the given length. */
    public synchronized void release(Member member, Duration turn) {
        if (member.equals(owner)) {
            owner = null;
            turnEndsAt = ticker.after(turn);
            open();
        }
    }
}
